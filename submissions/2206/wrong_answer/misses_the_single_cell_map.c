// Mistake: looks for the goal only when stepping onto a cell, so the 1x1 map gives -1.
#include <stdio.h>

struct { short r, c, used; int length; } queue[2000001] = {{1, 1, 0, 1}};
char map[1002][1002], seen[1002][1002][2];

int main(void) {
    int n, m, tail = 1;
    scanf("%d %d", &n, &m);
    for (int r = 1; r <= n; r++) scanf("%s", &map[r][1]);
    seen[1][1][0] = seen[1][1][1] = 1;
    for (int i = 0; i < tail; i++)
        for (int d = 0; d < 4; d++) {
            int r = queue[i].r + (d == 0) - (d == 1), c = queue[i].c + (d == 2) - (d == 3);
            int used = queue[i].used + (map[r][c] == '1');
            if (!map[r][c] || used > 1 || seen[r][c][used]) continue;
            if (r == n && c == m) {
                printf("%d\n", queue[i].length + 1);
                return 0;
            }
            seen[r][c][used] = 1;
            queue[tail].r = r, queue[tail].c = c, queue[tail].used = used;
            queue[tail++].length = queue[i].length + 1;
        }
    puts("-1");
}
