#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int a, b, sum = 0;
    scanf("%d %d", &a, &b);
    for (int round = 0; round < 16384; round++) {
        volatile char *piece = malloc(65536);
        for (int i = 0; i < 65536; i += 4096) piece[i] = a;
        sum = piece[0] + b;
        free((void *)piece);
    }
    printf("%d\n", sum);
}
