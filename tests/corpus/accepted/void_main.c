// A void main leaves its exit status to chance, so this one calls exit.
#include <stdio.h>
#include <stdlib.h>

void main() {
    int a, b;
    scanf("%d %d", &a, &b);
    printf("%d\n", a + b);
    exit(0);
}
