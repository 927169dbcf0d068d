#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void *fill(void *block) {
    for (int i = 0; i < 64 << 20; i += 4096) ((volatile char *)block)[i] = 1;
    return NULL;
}

int main(void) {
    pthread_t workers[8];
    for (int i = 0; i < 8; i++)
        if (pthread_create(&workers[i], NULL, fill, malloc(64 << 20)) != 0) return 1;
    for (int i = 0; i < 8; i++) pthread_join(workers[i], NULL);
    puts("3");
}
