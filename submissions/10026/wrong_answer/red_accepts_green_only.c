// Mistake: a red region takes in green cells, but a green one does not take in red.
#include <stdio.h>

char picture[102][102], seen[2][102][102];

void paint(int blind, int r, int c, char colour) {
    int same = picture[r][c] == colour || (blind && colour == 'R' && picture[r][c] == 'G');
    if (!same || seen[blind][r][c]) return;
    seen[blind][r][c] = 1;
    for (int d = -1; d <= 1; d += 2) paint(blind, r + d, c, colour), paint(blind, r, c + d, colour);
}

int main(void) {
    int n, count[2] = {0, 0};
    scanf("%d", &n);
    for (int r = 1; r <= n; r++) scanf("%s", picture[r] + 1);
    for (int blind = 0; blind < 2; blind++)
        for (int r = 1; r <= n; r++)
            for (int c = 1; c <= n; c++)
                if (!seen[blind][r][c]) count[blind]++, paint(blind, r, c, picture[r][c]);
    printf("%d %d\n", count[0], count[1]);
}
