#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static void *doze(void *unused) {
    sleep(18);
    return unused;
}

int main(void) {
    pthread_t sleeper;
    if (pthread_create(&sleeper, NULL, doze, NULL) != 0) return 1;
    int a, b;
    scanf("%d %d", &a, &b);
    printf("%d\n", a + b);
}
