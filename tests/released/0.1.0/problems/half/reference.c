#include <stdio.h>
int main(void) {
  int n;
  scanf("%d", &n);
  printf("%g\n", n / 2.0);
}
