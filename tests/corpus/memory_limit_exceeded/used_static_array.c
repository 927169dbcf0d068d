#include <stdio.h>

long long table[100000000];

int main(void) {
    int a, b;
    scanf("%d %d", &a, &b);
    for (int i = 0; i < 100000000; i++) table[i] = i;
    printf("%lld\n", table[a] + table[b]);
}
