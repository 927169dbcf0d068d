#include <errno.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    if (syscall(9999) != -1 || errno != ENOSYS) return 1;
    int a, b;
    scanf("%d %d", &a, &b);
    printf("%d\n", a + b);
}
