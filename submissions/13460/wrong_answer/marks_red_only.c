// Mistake: the visited marks hold red's cell alone, so tilts that only move blue are dropped.
#include <stdio.h>

char map[100], visited[100];
int reds[101], blues[101], depth[101];

int main(void) {
    int n, m, size = 1;
    scanf("%d %d", &n, &m);
    for (int p = 0; p < n * m; p++) {
        scanf(" %c", &map[p]);
        if (map[p] == 'R') reds[0] = p, visited[p] = 1;
        if (map[p] == 'B') blues[0] = p;
    }
    int dirs[] = {1, -1, m, -m};
    for (int i = 0; i < size && depth[i] < 10; i++)
        for (int k = 0; k < 4; k++) {
            int r = reds[i], b = blues[i], d = dirs[k];
            while (map[r] != 'O' && map[r + d] != '#') r += d;
            while (map[b] != 'O' && map[b + d] != '#') b += d;
            if (map[b] == 'O') continue;
            if (map[r] == 'O') {
                printf("%d\n", depth[i] + 1);
                return 0;
            }
            if (r == b) *((blues[i] - reds[i]) * d > 0 ? &r : &b) -= d;
            if (visited[r]) continue;
            visited[r] = 1;
            reds[size] = r, blues[size] = b, depth[size++] = depth[i] + 1;
        }
    puts("-1");
}
