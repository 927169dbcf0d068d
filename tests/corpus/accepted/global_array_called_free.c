#include <stdio.h>

int free[100];

int main(void) {
    scanf("%d %d", free, free + 1);
    printf("%d\n", free[0] + free[1]);
}
