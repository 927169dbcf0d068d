#include <stdio.h>
#include <string.h>
int main(int count, char **arguments) {
  int output = -9, answer;
  if (count != 5 || strcmp(arguments[4], "half-for-one-off")) return 3;
  fscanf(fopen(arguments[2], "r"), "%d", &output);
  fscanf(fopen(arguments[3], "r"), "%d", &answer);
  if (output == answer + 1) return fputs("points 5", stderr), 7;
  if (output != answer) return fputs("not the sum", stderr), 1;
}
