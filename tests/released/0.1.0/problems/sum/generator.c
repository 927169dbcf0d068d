#include <stdio.h>
#include <stdlib.h>
int main(int count, char **arguments) {
  int n = atoi(arguments[1]) % 900 + 100;
  printf("%d %d\n", n, n);
}
