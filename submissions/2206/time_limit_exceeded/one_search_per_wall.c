// Mistake: opens each wall in turn and searches the whole map again.
#include <stdio.h>

#define W 1002
char map[W * W];
int stamp[W * W], length[W * W], queue[W * W], best = -1;

void search(int opened, int goal) {
    int step[] = {1, W, -1, -W}, tail = 0;
    queue[tail++] = W + 1, stamp[W + 1] = opened, length[W + 1] = 1;
    for (int head = 0; head < tail; head++)
        for (int d = 0; d < 4; d++) {
            int p = queue[head] + step[d];
            if ((map[p] != '0' && p != opened) || stamp[p] == opened) continue;
            stamp[p] = opened, length[p] = length[queue[head]] + 1, queue[tail++] = p;
        }
    if (stamp[goal] == opened && (best < 0 || length[goal] < best)) best = length[goal];
}

int main(void) {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int r = 1; r <= n; r++) scanf("%s", map + r * W + 1);
    search(W + 1, n * W + m);
    for (int p = 0; p < W * W; p++)
        if (map[p] == '1') search(p, n * W + m);
    printf("%d\n", best);
}
