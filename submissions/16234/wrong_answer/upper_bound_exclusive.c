// Mistake: a difference of exactly R does not open the border.
#include <stdio.h>
#include <stdlib.h>

int n, l, r, a[50][50], stamp[50][50], *group[2500], count, total, day;

void visit(int y, int x) {
    stamp[y][x] = day;
    group[count++] = &a[y][x];
    total += a[y][x];
    for (int d = 0; d < 4; d++) {
        int ny = y + "0211"[d] - '1', nx = x + "1102"[d] - '1';
        if (ny < 0 || nx < 0 || ny >= n || nx >= n || stamp[ny][nx] == day) continue;
        if (l <= abs(a[ny][nx] - a[y][x]) && abs(a[ny][nx] - a[y][x]) < r) visit(ny, nx);
    }
}

int main(void) {
    scanf("%d %d %d", &n, &l, &r);
    for (int i = 0; i < n * n; i++) scanf("%d", &a[i / n][i % n]);
    for (int moved = 1; moved;) {
        moved = 0, day++;
        for (int i = 0; i < n * n; i++) {
            if (stamp[i / n][i % n] == day) continue;
            count = total = 0;
            visit(i / n, i % n);
            for (int k = 0; k < count; k++) *group[k] = total / count;
            moved |= count > 1;
        }
    }
    printf("%d\n", day - 1);
}
