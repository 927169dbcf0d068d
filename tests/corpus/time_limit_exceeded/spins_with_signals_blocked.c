#include <signal.h>
#include <stdio.h>
#include <time.h>

int main(void) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    while (clock() < 10 * CLOCKS_PER_SEC)
        for (volatile int i = 0; i < 1000000; i++) {}
    puts("3");
}
