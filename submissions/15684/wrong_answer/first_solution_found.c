// Mistake: stops at the first set of up to three rungs that works, though a smaller one may exist.
#include <stdio.h>
#include <stdlib.h>

int poles, levels, shift[32][12];

void dfs(int added, int top) {
    int pole = 1;
    for (; pole <= poles; pole++) {
        int x = pole;
        for (int y = 1; y <= levels; y++) x += shift[y][x];
        if (x != pole) break;
    }
    if (pole > poles) {
        printf("%d\n", added);
        exit(0);
    }
    for (int y = top; y <= levels && added < 3; y++)
        for (int x = 1; x < poles; x++) {
            if (shift[y][x] || shift[y][x + 1]) continue;
            shift[y][x] = 1, shift[y][x + 1] = -1;
            dfs(added + 1, y);
            shift[y][x] = shift[y][x + 1] = 0;
        }
}

int main(void) {
    int y, x;
    scanf("%d %*d %d", &poles, &levels);
    while (scanf("%d %d", &y, &x) == 2) shift[y][x] = 1, shift[y][x + 1] = -1;
    dfs(0, 1);
    puts("-1");
}
