// Mistake: takes the header for rows and columns, but the width comes first.
#include <stdio.h>

char room[102 * 102];
int lines[102 * 102];

int main(void) {
    int rows, columns, from = 0, to = 0, step[] = {1, -1, 102, -102};
    scanf("%d %d", &rows, &columns);
    for (int i = 0; i < rows * columns; i++) {
        int p = (i / columns + 1) * 102 + i % columns + 1;
        scanf(" %c", &room[p]);
        if (room[p] == 'C') from = to, to = p;
    }
    lines[from] = 1;
    for (int round = 1; round <= rows * columns && !lines[to]; round++)
        for (int p = 0; p < 102 * 102; p++)
            for (int d = 0; d < 4 && lines[p] == round; d++)
                for (int q = p; room[q] == '.' || room[q] == 'C'; q += step[d])
                    if (!lines[q]) lines[q] = round + 1;
    printf("%d\n", lines[to] - 2);
}
