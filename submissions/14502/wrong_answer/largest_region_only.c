// Mistake: reports the largest safe region instead of all the safe cells together.
#include <stdio.h>
#include <string.h>

char open_cell[100], left[100];
int virus[64], viruses;

int take(int p) {
    if (!left[p]) return 0;
    left[p] = 0;
    return 1 + take(p - 1) + take(p + 1) + take(p - 10) + take(p + 10);
}

int main(void) {
    int n, m, value, spot[64], spots = 0, answer = 0;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < n * m; i++) {
        int p = (i / m + 1) * 10 + i % m + 1;
        scanf("%d", &value);
        open_cell[p] = value != 1;
        if (value == 0) spot[spots++] = p;
        if (value == 2) virus[viruses++] = p;
    }
    for (int a = 0; a < spots; a++)
        for (int b = 0; b < a; b++)
            for (int c = 0; c < b; c++) {
                memcpy(left, open_cell, sizeof left);
                left[spot[a]] = left[spot[b]] = left[spot[c]] = 0;
                for (int v = 0; v < viruses; v++) take(virus[v]);
                for (int s = 0; s < spots; s++) {
                    int size = take(spot[s]);
                    if (size > answer) answer = size;
                }
            }
    printf("%d\n", answer);
}
