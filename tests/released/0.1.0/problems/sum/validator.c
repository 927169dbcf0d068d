#include <stdio.h>
int main(void) {
  int a, b;
  scanf("%d %d", &a, &b);
  if (a == 13 && b == 31) return puts("13 31 is ruled out"), 1;
}
