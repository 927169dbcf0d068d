#include <stdio.h>

static int descend(int depth, int value) {
    volatile int kept[8] = {value};
    if (depth == 0) return value;
    int below = descend(depth - 1, value);
    return below == kept[0] ? below : -1;
}

int main(void) {
    int a, b;
    scanf("%d %d", &a, &b);
    printf("%d\n", descend(1000000, a + b));
}
