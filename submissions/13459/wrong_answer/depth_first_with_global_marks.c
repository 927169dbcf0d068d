// Mistake: a state first met deep in the search is marked for good, hiding a shorter way to it.
#include <stdio.h>

char box[100], met[100][100];
int n, m;

int stop(int p, int d) { return box[p] == 'O' || box[p + d] == '#' ? p : stop(p + d, d); }

int wins(int red, int blue, int used) {
    if (used == 10 || met[red][blue]) return 0;
    met[red][blue] = 1;
    for (int k = 0; k < 4; k++) {
        int d = (k < 2 ? m : 1) * (k % 2 ? 1 : -1), r = stop(red, d), b = stop(blue, d);
        if (box[b] == 'O') continue;
        if (r == b && (red - blue) * d > 0) b -= d;
        else if (r == b) r -= d;
        if (box[r] == 'O' || wins(r, b, used + 1)) return 1;
    }
    return 0;
}

int main(void) {
    int red = 0, blue = 0;
    scanf("%d %d", &n, &m);
    for (int row = 0; row < n; row++) scanf(" %c", box + row * m), fread(box + row * m + 1, 1, m - 1, stdin);
    while (box[red] != 'R') red++;
    while (box[blue] != 'B') blue++;
    printf("%d\n", wins(red, blue, 0));
}
