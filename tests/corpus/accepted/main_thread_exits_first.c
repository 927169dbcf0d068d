#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static void *answer_later(void *unused) {
    int a, b;
    usleep(50000);
    scanf("%d %d", &a, &b);
    printf("%d\n", a + b);
    return unused;
}

int main(void) {
    pthread_t worker;
    if (pthread_create(&worker, NULL, answer_later, NULL) != 0) return 1;
    pthread_exit(NULL);
}
