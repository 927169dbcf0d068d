// Mistake: remembers only the last water cell read, so the others never spread.
#include <stdio.h>

char map[52 * 52];
int queue[2600], minute[52 * 52], around[] = {-52, 52, -1, 1};

int main(void) {
    int rows, columns, water = 0, start = 0, tail = 0;
    scanf("%d %d", &rows, &columns);
    for (int r = 1; r <= rows; r++) scanf("%s", map + r * 52 + 1);
    for (int p = 0; p < 52 * 52; p++) {
        if (map[p] == '*') water = p;
        if (map[p] == 'S') start = p;
    }
    if (water) queue[tail++] = water;
    queue[tail++] = start;
    for (int head = 0; head < tail; head++)
        for (int d = 0; d < 4; d++) {
            int p = queue[head], next = p + around[d];
            if (map[p] == 'S' && map[next] == 'D') {
                printf("%d\n", minute[p] + 1);
                return 0;
            }
            if (map[next] == '.') map[next] = map[p], minute[next] = minute[p] + 1, queue[tail++] = next;
        }
    puts("KAKTUS");
}
