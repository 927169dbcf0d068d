#include <stdio.h>
#include <stdlib.h>

int main(void) {
    volatile char *block = malloc(64 << 20);
    int a, b;
    scanf("%d %d", &a, &b);
    for (int i = 0; i < 64 << 20; i += 4096) block[i] = a;
    printf("%d\n", block[0] + b);
}
