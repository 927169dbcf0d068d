#include <stdio.h>
#include <stdlib.h>
int main(int count, char **arguments) {
  int n, reply = -1;
  fscanf(fopen(arguments[1], "r"), "%d", &n);
  n += atoi(arguments[4]);
  printf("%d\n", n);
  fflush(stdout);
  scanf("%d", &reply);
  return reply == n ? 42 : 43;
}
