// Mistake: checks only where the walls land, so the player can step into one as it drops past.
#include <stdio.h>

int main(void) {
    char rows[16][9] = {{0}};
    int can_be[9][10][10] = {{{0}}}, escaped = 0;
    for (int i = 8; i < 16; i++) scanf("%s", rows[i]);
    can_be[0][8][1] = 1;
    for (int t = 1; t <= 8; t++)
        for (int r = 1; r <= 8; r++)
            for (int c = 1; c <= 8; c++) {
                if (rows[7 + r - t][c - 1] == '#') continue;
                for (int d = 0; d < 9; d++) can_be[t][r][c] |= can_be[t - 1][r + d / 3 - 1][c + d % 3 - 1];
                if (t == 8) escaped |= can_be[t][r][c];
            }
    printf("%d\n", escaped);
}
