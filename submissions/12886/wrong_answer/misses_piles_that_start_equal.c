// Mistake: tests for equal piles only after a step, so piles that start equal give 0.
#include <stdio.h>

char seen[1501][1501];
int total, found;

void step(int x, int y) {
    if (x > y) {
        step(y, x);
        return;
    }
    if (x == y || seen[x][y]) return;
    seen[x][y] = 1;
    int a = 2 * x, b = y - x, c = total - x - y;
    if (a == b && b == c) found = 1;
    step(a, b);
    step(a, c);
    step(b, c);
}

int main(void) {
    int a, b, c;
    scanf("%d %d %d", &a, &b, &c);
    total = a + b + c;
    step(a, b), step(a, c), step(b, c);
    printf("%d\n", found);
}
