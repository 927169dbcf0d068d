#include <stdio.h>
#include <unistd.h>

int main(void) {
    printf("3");
    _exit(0);
}
