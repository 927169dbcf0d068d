// Mistake: segments are counted in one byte, but a winding room needs far more than 255 mirrors.
#include <stdio.h>

char map[102][102], reached[102][102];
unsigned char segments[102][102];
int ys[10000], xs[10000], dy[] = {0, 0, 1, -1}, dx[] = {1, -1, 0, 0};

int main(void) {
    int w, h, count = 1;
    scanf("%d %d", &w, &h);
    for (int y = 1; y <= h; y++)
        for (int x = 1; x <= w; x++)
            if (scanf(" %c", &map[y][x]) == 1 && map[y][x] == 'C') ys[0] = y, xs[0] = x;
    reached[ys[0]][xs[0]] = 1;
    for (int i = 0; i < count; i++)
        for (int d = 0; d < 4; d++)
            for (int y = ys[i], x = xs[i]; map[y][x] && map[y][x] != '*'; y += dy[d], x += dx[d]) {
                if (reached[y][x]) continue;
                reached[y][x] = 1;
                segments[y][x] = segments[ys[i]][xs[i]] + 1;
                ys[count] = y, xs[count++] = x;
                if (map[y][x] == 'C') printf("%d\n", segments[y][x] - 1);
            }
}
