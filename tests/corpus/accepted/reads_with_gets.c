#include <stdio.h>

int main() {
    char line[100];
    int a, b;
    gets(line);
    sscanf(line, "%d %d", &a, &b);
    printf("%d\n", a + b);
    return 0;
}
