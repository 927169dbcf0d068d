// Mistake: backtracks over whole routes, cutting off only those already no better than the best.
#include <stdio.h>

char maze[102][102], on_route[102][102];
int w, h, best = 1 << 30;

void go(int y, int x, int walls) {
    if (!maze[y][x] || on_route[y][x]) return;
    walls += maze[y][x] - '0';
    if (walls >= best) return;
    if (y == h && x == w) best = walls;
    on_route[y][x] = 1;
    go(y + 1, x, walls), go(y, x + 1, walls), go(y - 1, x, walls), go(y, x - 1, walls);
    on_route[y][x] = 0;
}

int main(void) {
    scanf("%d %d", &w, &h);
    for (int y = 1; y <= h; y++) scanf("%s", maze[y] + 1);
    go(1, 1, 0);
    printf("%d\n", best);
}
