#include <stdlib.h>

int main(void) {
    volatile char *block = malloc(64 << 20);
    for (int i = 0; i < 64 << 20; i += 4096) block[i] = 1;
    abort();
}
