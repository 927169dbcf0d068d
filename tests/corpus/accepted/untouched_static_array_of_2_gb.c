#include <stdio.h>

static volatile int table[500000000];

int main(void) {
    int a, b;
    scanf("%d %d", &a, &b);
    table[a] = a;
    table[b] = b;
    printf("%d\n", table[1] + table[2]);
}
