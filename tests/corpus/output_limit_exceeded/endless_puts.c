#include <stdio.h>

int main(void) {
    for (int i = 0; i < 20000000; i++) puts("3 3 3 3 3");
}
