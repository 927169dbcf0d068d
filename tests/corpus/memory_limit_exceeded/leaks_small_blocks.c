#include <stdio.h>
#include <stdlib.h>

int main(void) {
    for (int i = 0; i < 500000; i++) {
        volatile char *leaked = malloc(2000);
        leaked[0] = 1;
    }
    puts("3");
}
