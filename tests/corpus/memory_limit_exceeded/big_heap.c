#include <stdio.h>
#include <stdlib.h>

int main(void) {
    volatile char *block = malloc(1 << 30);
    for (int i = 0; i < 1 << 30; i += 4096) block[i] = 3;
    printf("%d\n", block[0]);
}
