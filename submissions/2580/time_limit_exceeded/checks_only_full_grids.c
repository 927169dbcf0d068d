// Mistake: tries all nine digits in every blank and checks the rules only once the grid is full.
#include <stdio.h>

int grid[81];

int valid(void) {
    for (int i = 0; i < 81; i++)
        for (int j = 0; j < i; j++) {
            int same_box = i / 27 == j / 27 && i % 9 / 3 == j % 9 / 3;
            if (grid[i] == grid[j] && (i / 9 == j / 9 || i % 9 == j % 9 || same_box)) return 0;
        }
    return 1;
}

int guess(int i) {
    if (i == 81) return valid();
    if (grid[i]) return guess(i + 1);
    while (++grid[i] <= 9)
        if (guess(i + 1)) return 1;
    grid[i] = 0;
    return 0;
}

int main(void) {
    for (int *p = grid; p < grid + 81; p++) scanf("%d", p);
    guess(0);
    for (int i = 1; i <= 81; i++) printf("%d%c", grid[i - 1], i % 9 ? ' ' : '\n');
}
