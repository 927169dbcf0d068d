// Mistake: the 9 stays on the map as a passable cell, and a shark of size 10 goes back to eat it.
#include <stdio.h>
#include <string.h>

int n, sea[400], dist[400], size = 2;

void measure(int from) {
    int queue[400] = {from}, tail = 1;
    memset(dist, -1, sizeof dist);
    dist[from] = 0;
    for (int head = 0; head < tail; head++) {
        int p = queue[head], next[] = {p - n, p + n, p % n ? p - 1 : -1, (p + 1) % n ? p + 1 : -1};
        for (int d = 0; d < 4; d++) {
            int q = next[d];
            if (q < 0 || q >= n * n || dist[q] >= 0 || (sea[q] > size && sea[q] != 9)) continue;
            dist[q] = dist[p] + 1;
            queue[tail++] = q;
        }
    }
}

int main(void) {
    int shark = 0, eaten = 0, total = 0;
    scanf("%d", &n);
    for (int p = 0; p < n * n; p++)
        if (scanf("%d", &sea[p]) == 1 && sea[p] == 9) shark = p;
    for (;;) {
        measure(shark);
        shark = -1;
        for (int p = 0; p < n * n; p++)
            if (dist[p] > 0 && sea[p] && sea[p] < size && (shark < 0 || dist[p] < dist[shark])) shark = p;
        if (shark < 0) break;
        total += dist[shark];
        sea[shark] = 0;
        if (++eaten == size) size++, eaten = 0;
    }
    printf("%d\n", total);
}
