#include <stdio.h>

int main(void) {
    int new, class;
    scanf("%d %d", &new, &class);
    printf("%d\n", new + class);
}
