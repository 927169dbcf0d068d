// Only live threads are bounded, and at most two of these are alive at once.
#include <pthread.h>
#include <stdio.h>

static void *count(void *finished) {
    ++*(int *)finished;
    return NULL;
}

int main(void) {
    int a, b, finished = 0;
    scanf("%d %d", &a, &b);
    for (int i = 0; i < 300; i++) {
        pthread_t worker;
        if (pthread_create(&worker, NULL, count, &finished) != 0) return 1;
        pthread_join(worker, NULL);
    }
    printf("%d\n", a + b + finished - 300);
}
