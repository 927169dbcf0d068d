#include <signal.h>
#include <time.h>
#include <unistd.h>

static char block[4096];

int main(void) {
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    time_t start = time(NULL);
    for (int written = 0; written < 50000 && time(NULL) - start < 18;)
        written += write(1, block, sizeof block) > 0;
}
