#include <stdio.h>
#include <string.h>

static char noise[1000000];

int main(void) {
    memset(noise, 'x', sizeof noise);
    for (int i = 0; i < 50; i++) fwrite(noise, 1, sizeof noise, stderr);
    int a, b;
    scanf("%d %d", &a, &b);
    printf("%d\n", a + b);
}
