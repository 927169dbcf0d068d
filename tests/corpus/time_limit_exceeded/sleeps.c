#include <stdio.h>
#include <unistd.h>

int main(void) {
    sleep(18);
    puts("3");
}
