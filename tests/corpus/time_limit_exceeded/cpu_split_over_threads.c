// Each of the eight threads uses 0.25 s, half the limit; together they use four times the limit.
#include <pthread.h>
#include <stdio.h>
#include <time.h>

static void *burn(void *unused) {
    struct timespec used;
    do {
        for (volatile int i = 0; i < 100000; i++) {}
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    } while (used.tv_sec == 0 && used.tv_nsec < 250000000);
    return unused;
}

int main(void) {
    pthread_t workers[8];
    for (int i = 0; i < 8; i++)
        if (pthread_create(&workers[i], NULL, burn, NULL) != 0) return 1;
    for (int i = 0; i < 8; i++) pthread_join(workers[i], NULL);
    puts("3");
}
