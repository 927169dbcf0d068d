#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    volatile char *block = malloc(400 << 20);
    for (int i = 0; i < 400 << 20; i += 4096) block[i] = 1;
    sleep(18);
    puts("3");
}
