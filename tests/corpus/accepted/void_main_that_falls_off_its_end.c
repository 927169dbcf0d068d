#include <stdio.h>

int a, b; void main() {
    scanf("%d %d", &a, &b);
    printf("%d\n", a + b);
}
