// Mistake: checks rows and columns only, which gives a wrong grid or a much longer search.
#include <stdio.h>

int cell[81], in_row[9], in_column[9];

void toggle(int i) {
    in_row[i / 9] ^= 1 << cell[i];
    in_column[i % 9] ^= 1 << cell[i];
}

int search(int i) {
    while (i < 81 && cell[i]) i++;
    if (i == 81) return 1;
    for (cell[i] = 1; cell[i] <= 9; cell[i]++) {
        if ((in_row[i / 9] | in_column[i % 9]) >> cell[i] & 1) continue;
        toggle(i);
        if (search(i + 1)) return 1;
        toggle(i);
    }
    return cell[i] = 0;
}

int main(void) {
    for (int i = 0; i < 81; i++) scanf("%d", &cell[i]), toggle(i);
    search(0);
    for (int i = 0; i < 81; i++) printf(i % 9 < 8 ? "%d " : "%d\n", cell[i]);
}
