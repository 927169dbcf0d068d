// Mistake: a new rung is checked against its own slot only, so it may share a pole with another.
#include <stdio.h>

int n, m, h, line[31][11];

int all_home(void) {
    for (int start = 1; start <= n; start++) {
        int at = start;
        for (int a = 1; a <= h; a++) {
            if (line[a][at - 1]) at--;
            else while (line[a][at]) at++;
        }
        if (at != start) return 0;
    }
    return 1;
}

int add(int count, int from) {
    if (count == 0) return all_home();
    for (int i = from; i < h * (n - 1); i++) {
        int a = i % h + 1, b = i / h + 1;
        if (line[a][b]) continue;
        line[a][b] = 1;
        if (add(count - 1, i + 1)) return 1;
        line[a][b] = 0;
    }
    return 0;
}

int main(void) {
    int count = 0;
    scanf("%d %d %d", &n, &m, &h);
    for (int a, b; m--; line[a][b] = 1) scanf("%d %d", &a, &b);
    while (count < 4 && !add(count, 0)) count++;
    printf("%d\n", count < 4 ? count : -1);
}
