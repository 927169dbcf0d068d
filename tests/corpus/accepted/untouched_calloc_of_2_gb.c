#include <stdio.h>
#include <stdlib.h>

int main(void) {
    volatile int *table = calloc(500000000, sizeof(int));
    if (!table) return 1;
    int a, b;
    scanf("%d %d", &a, &b);
    table[a] = a + b;
    printf("%d\n", table[1] + table[2]);
}
