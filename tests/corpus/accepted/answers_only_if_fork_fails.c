#include <stdio.h>
#include <unistd.h>

int main(void) {
    int a, b;
    scanf("%d %d", &a, &b);
    pid_t child = fork();
    if (child == 0) _exit(0);
    if (child > 0) puts("fork worked");
    else printf("%d\n", a + b);
}
