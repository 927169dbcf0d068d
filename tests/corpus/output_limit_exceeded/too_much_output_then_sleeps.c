#include <signal.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    printf("%4000000d\n", 3);
    fflush(stdout);
    sleep(18);
}
