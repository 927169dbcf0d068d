// Mistake: the next wall's column starts at the last wall's column in every later row too.
#include <stdio.h>
#include <string.h>

int n, m, best, lab[8][8], trial[8][8];

void infect(int r, int c) {
    trial[r][c] = 2;
    if (r > 0 && !trial[r - 1][c]) infect(r - 1, c);
    if (c > 0 && !trial[r][c - 1]) infect(r, c - 1);
    if (r + 1 < n && !trial[r + 1][c]) infect(r + 1, c);
    if (c + 1 < m && !trial[r][c + 1]) infect(r, c + 1);
}

void build(int walls, int row, int column) {
    if (walls == 3) {
        int safe = 0;
        memcpy(trial, lab, sizeof lab);
        for (int i = 0; i < n * m; i++)
            if (lab[i / m][i % m] == 2) infect(i / m, i % m);
        for (int i = 0; i < n * m; i++) safe += !trial[i / m][i % m];
        if (safe > best) best = safe;
        return;
    }
    for (int r = row; r < n; r++)
        for (int c = column; c < m; c++)
            if (lab[r][c] == 0) {
                lab[r][c] = 1;
                build(walls + 1, r, c);
                lab[r][c] = 0;
            }
}

int main(void) {
    scanf("%d %d", &n, &m);
    for (int i = 0; i < n * m; i++) scanf("%d", &lab[i / m][i % m]);
    build(0, 0, 0);
    printf("%d\n", best);
}
