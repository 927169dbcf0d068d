#include <stdio.h>
int add(int a, int b);
int main(void) {
  int a, b;
  fscanf(fopen("sum.in", "r"), "%d %d", &a, &b);
  fprintf(fopen("sum.out", "w"), "%d\n", add(a, b));
}
