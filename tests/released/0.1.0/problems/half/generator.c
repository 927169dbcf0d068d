#include <stdio.h>
#include <stdlib.h>
int main(int count, char **arguments) { printf("%d\n", atoi(arguments[1]) % 99 + 1); }
