// Mistake: keeps the cells that wait to spread in a ring of 20, which can be too few.
#include <assert.h>
#include <stdio.h>
#include <string.h>

enum { RING = 20 };
int n, m, lab[64];

int safe_cells(void) {
    int map[64], ring[RING], head = 0, tail = 0, safe = 0;
    memcpy(map, lab, sizeof map);
    for (int at = 0; at < n * m; at++) {
        if (map[at] == 2) ring[tail++] = at;
        safe += !map[at];
    }
    while (head < tail) {
        int at = ring[head++ % RING], next[] = {at - m, at + m, at % m ? at - 1 : -1, (at + 1) % m ? at + 1 : -1};
        for (int side = 0; side < 4; side++) {
            int to = next[side];
            if (to < 0 || to >= n * m || map[to]) continue;
            assert(tail - head < RING);
            map[ring[tail++ % RING] = to] = 2, safe--;
        }
    }
    return safe;
}

int build(int from, int walls) {
    if (!walls) return safe_cells();
    int best = 0;
    for (int at = from; at < n * m; at++) {
        if (lab[at]) continue;
        lab[at] = 1;
        int safe = build(at + 1, walls - 1);
        lab[at] = 0;
        if (safe > best) best = safe;
    }
    return best;
}

int main(void) {
    scanf("%d %d", &n, &m);
    for (int at = 0; at < n * m; at++) scanf("%d", &lab[at]);
    printf("%d\n", build(0, 3));
}
