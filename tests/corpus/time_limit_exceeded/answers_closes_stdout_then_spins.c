#include <stdio.h>
#include <time.h>

int main(void) {
    puts("3");
    fclose(stdout);
    fclose(stderr);
    while (clock() < 10 * CLOCKS_PER_SEC)
        for (volatile int i = 0; i < 1000000; i++) {}
}
