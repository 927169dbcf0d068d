#include <stdio.h>

int main(void) {
    volatile char local[32 << 20];
    int a, b;
    scanf("%d %d", &a, &b);
    for (int i = 0; i < 32 << 20; i += 4096) local[i] = a;
    printf("%d\n", local[4096] + b);
}
