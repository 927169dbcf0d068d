// Mistake: a wait is checked against the visited marks like a step, so it is always refused.
#include <stdio.h>

struct state { int r, c, broken, length; } ring[1 << 20] = {{1, 1, 0, 1}};
char cell[1002][1002], mark[1002][1002][11];
int dr[] = {1, 0, -1, 0, 0}, dc[] = {0, 1, 0, -1, 0};

int main(void) {
    int n, m, k, result = -1;
    scanf("%d %d %d", &n, &m, &k);
    for (int r = 1; r <= n; r++) scanf("%s", cell[r] + 1);
    mark[1][1][0] = 1;
    for (int out = 0, in = 1; out < in && result < 0; out++) {
        struct state s = ring[out % (1 << 20)];
        if (s.r == n && s.c == m) result = s.length;
        for (int d = 0; d < 5; d++) {
            struct state t = {s.r + dr[d], s.c + dc[d], s.broken, s.length + 1};
            if (d < 4 && cell[t.r][t.c] == '1' && (s.length % 2 == 0 || ++t.broken > k)) continue;
            if (!cell[t.r][t.c] || mark[t.r][t.c][t.broken]) continue;
            mark[t.r][t.c][t.broken] = 1;
            ring[in++ % (1 << 20)] = t;
        }
    }
    printf("%d\n", result);
}
