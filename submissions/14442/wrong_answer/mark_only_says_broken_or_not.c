// Mistake: the marks record whether a wall was broken, but not how many.
#include <stdio.h>

#define ROW 1002
char maze[ROW * ROW];
int dist[ROW * ROW][2], place[2 * ROW * ROW] = {ROW + 1}, used[2 * ROW * ROW];

int main(void) {
    int n, m, k, front = 0, back = 1, move[] = {ROW, 1, -ROW, -1};
    scanf("%d %d %d", &n, &m, &k);
    for (int i = 1; i <= n; i++) scanf("%s", maze + i * ROW + 1);
    dist[ROW + 1][0] = 1;
    for (; front < back && place[front] != n * ROW + m; front++)
        for (int d = 0; d < 4; d++) {
            int p = place[front] + move[d], u = used[front] + (maze[p] == '1');
            if (maze[p] && u <= k && !dist[p][u > 0]) {
                dist[p][u > 0] = dist[place[front]][used[front] > 0] + 1;
                place[back] = p;
                used[back++] = u;
            }
        }
    printf("%d\n", front < back ? dist[place[front]][used[front] > 0] : -1);
}
