#include <stdio.h>
#include <unistd.h>

int main(void) {
    int a, b;
    scanf("%d %d", &a, &b);
    usleep(100000);
    printf("%d\n", a + b);
}
