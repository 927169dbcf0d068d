#include <pthread.h>
#include <stdio.h>

static int a, b;

static void *add(void *sum) {
    *(int *)sum = a + b;
    return NULL;
}

int main(void) {
    pthread_t workers[8];
    int sums[8], total = 0;
    scanf("%d %d", &a, &b);
    for (int i = 0; i < 8; i++)
        if (pthread_create(&workers[i], NULL, add, &sums[i]) != 0) return 1;
    for (int i = 0; i < 8; i++) {
        pthread_join(workers[i], NULL);
        total += sums[i];
    }
    printf("%d\n", total / 8);
}
