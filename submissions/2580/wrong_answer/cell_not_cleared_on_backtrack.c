// Mistake: a failed guess stays in its cell and is later taken for a given digit.
#include <stdio.h>

int a[9][9];

int fits(int r, int c, int digit) {
    for (int i = 0; i < 9; i++)
        if (a[r][i] == digit || a[i][c] == digit || a[r - r % 3 + i / 3][c - c % 3 + i % 3] == digit) return 0;
    return 1;
}

int fill(int at) {
    if (at == 81) return 1;
    if (a[at / 9][at % 9]) return fill(at + 1);
    for (int digit = 1; digit <= 9; digit++)
        if (fits(at / 9, at % 9, digit)) {
            a[at / 9][at % 9] = digit;
            if (fill(at + 1)) return 1;
        }
    return 0;
}

int main(void) {
    for (int i = 0; i < 81; i++) scanf("%d", &a[i / 9][i % 9]);
    fill(0);
    for (int r = 0; r < 9; r++, puts(""))
        for (int c = 0; c < 9; c++) printf("%d ", a[r][c]);
}
