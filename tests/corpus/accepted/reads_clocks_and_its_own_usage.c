#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

int main(void) {
    struct timespec now;
    struct rusage usage;
    if (clock_gettime(CLOCK_MONOTONIC, &now) || getrusage(RUSAGE_SELF, &usage) || clock() == -1) return 1;
    int a, b;
    scanf("%d %d", &a, &b);
    printf("%d\n", a + b);
}
