// Mistake: a region that touches a wall on several sides is added once for each side.
#include <stdio.h>

char map[1002][1002];
int group[1002][1002], size[500002], groups;

void fill(int r, int c) {
    if (map[r][c] != '0' || group[r][c]) return;
    group[r][c] = groups;
    size[groups]++;
    fill(r, c + 1), fill(r, c - 1), fill(r + 1, c), fill(r - 1, c);
}

int main(void) {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int r = 1; r <= n; r++) scanf("%s", map[r] + 1);
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= m; c++)
            if (map[r][c] == '0' && !group[r][c]) groups++, fill(r, c);
    for (int r = 1; r <= n; r++, puts(""))
        for (int c = 1; c <= m; c++) {
            int sum = size[group[r - 1][c]] + size[group[r + 1][c]] + size[group[r][c - 1]] + size[group[r][c + 1]];
            printf("%d", map[r][c] == '1' ? (sum + 1) % 10 : 0);
        }
}
