#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void *doze(void *unused) {
    sleep(18);
    return unused;
}

int main(void) {
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 << 10);
    for (int i = 0; i < 2000; i++) {
        pthread_t sleeper;
        if (pthread_create(&sleeper, &small, doze, NULL) != 0) abort();
    }
    sleep(1);
    puts("3");
}
