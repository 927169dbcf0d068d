// Mistake: declares a win the moment red drops, although blue may follow in the same tilt.
#include <stdio.h>

char b[10][11];
int dy[] = {-1, 0, 1, 0}, dx[] = {0, 1, 0, -1};

int play(int ry, int rx, int by, int bx, int d, int left) {
    for (int moved = 1; moved;) {
        moved = 0;
        int y = ry + dy[d], x = rx + dx[d];
        if (b[y][x] == 'O') return 1;
        if (b[y][x] != '#' && (y != by || x != bx)) ry = y, rx = x, moved = 1;
        y = by + dy[d], x = bx + dx[d];
        if (b[y][x] == 'O') return 0;
        if (b[y][x] != '#' && (y != ry || x != rx)) by = y, bx = x, moved = 1;
    }
    return left > 1 && (play(ry, rx, by, bx, (d + 1) % 4, left - 1) || play(ry, rx, by, bx, (d + 3) % 4, left - 1));
}

int main(void) {
    int n, m, y_of[128], x_of[128], win = 0;
    scanf("%d %d", &n, &m);
    for (int y = 0; y < n; y++) {
        scanf("%s", b[y]);
        for (int x = 0; x < m; x++) y_of[(int)b[y][x]] = y, x_of[(int)b[y][x]] = x;
    }
    for (int d = 0; d < 4; d++) win |= play(y_of['R'], x_of['R'], y_of['B'], x_of['B'], d, 10);
    printf("%d\n", win);
}
