#include <stdio.h>

int main(void) {
    int a, b;
    scanf("%d %d", &a, &b);
    fclose(stdin);
    fclose(stderr);
    printf("%d\n", a + b);
    return fclose(stdout) != 0;
}
