// Mistake: distances are kept in a signed char, but far corners are more than 127 moves apart.
#include <stdio.h>

int dr[] = {-2, -2, 0, 0, 2, 2}, dc[] = {-1, 1, -2, 2, -1, 1};
int qr[40000], qc[40000];
signed char dist[200][200], seen[200][200];

int main(void) {
    int n, goal_r, goal_c, tail = 1;
    scanf("%d %d %d %d %d", &n, qr, qc, &goal_r, &goal_c);
    seen[qr[0]][qc[0]] = 1;
    for (int head = 0; head < tail; head++)
        for (int d = 0; d < 6; d++) {
            int r = qr[head] + dr[d], c = qc[head] + dc[d];
            if (r >= 0 && c >= 0 && r < n && c < n && !seen[r][c]) {
                seen[r][c] = 1;
                dist[r][c] = dist[qr[head]][qc[head]] + 1;
                qr[tail] = r;
                qc[tail++] = c;
            }
        }
    printf("%d\n", seen[goal_r][goal_c] ? dist[goal_r][goal_c] : -1);
}
