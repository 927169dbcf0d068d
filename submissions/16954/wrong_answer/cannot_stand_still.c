// Mistake: the player has to move every second.
#include <stdio.h>

char maze[8][9], tried[8][8][8];

int blocked(int r, int c, int t) { return r - t >= 0 && maze[r - t][c] == '#'; }

int survives(int r, int c, int t) {
    if (blocked(r, c, t)) return 0;
    if (t == 8) return 1;
    if (tried[r][c][t]) return 0;
    tried[r][c][t] = 1;
    for (int y = r - 1; y <= r + 1; y++)
        for (int x = c - 1; x <= c + 1; x++) {
            if (y < 0 || y > 7 || x < 0 || x > 7 || (y == r && x == c)) continue;
            if (!blocked(y, x, t) && survives(y, x, t + 1)) return 1;
        }
    return 0;
}

int main(void) {
    for (int r = 0; r < 8; r++) scanf("%s", maze[r]);
    printf("%d\n", survives(7, 0, 0));
}
