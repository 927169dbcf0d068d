// The output limit covers stdout only, so the clock stops this one.
#include <stdio.h>
#include <time.h>

int main(void) {
    time_t start = time(NULL);
    for (int line = 0; line < 100000000 && time(NULL) - start < 18; line++) fputs("debug\n", stderr);
    puts("3");
}
