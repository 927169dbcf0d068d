#include <signal.h>
#include <stdio.h>

static volatile sig_atomic_t received;

static void note(int number) { received = number; }

int main(void) {
    signal(SIGUSR1, note);
    if (raise(SIGUSR1) != 0 || received != SIGUSR1) return 1;
    int a, b;
    scanf("%d %d", &a, &b);
    printf("%d\n", a + b);
}
