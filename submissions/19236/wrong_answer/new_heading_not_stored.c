// Mistake: a fish turns to find a free cell but keeps its old heading for the next round.
#include <stdio.h>

struct sea { int fish[16], heading[17]; };
int dr[] = {-1, -1, 0, 1, 1, 1, 0, -1}, dc[] = {0, -1, -1, -1, 0, 1, 1, 1};

int walk(int p, int d) {
    int r = p / 4 + dr[d % 8], c = p % 4 + dc[d % 8];
    return r < 0 || r > 3 || c < 0 || c > 3 ? -1 : r * 4 + c;
}

int eat(struct sea s, int shark) {
    int meal = s.fish[shark], best = 0;
    s.fish[shark] = 0;
    for (int number = 1; number <= 16; number++) {
        int p = 0, d = s.heading[number];
        while (p < 16 && s.fish[p] != number) p++;
        if (p == 16) continue;
        while (walk(p, d) < 0 || walk(p, d) == shark) d++;
        s.fish[p] = s.fish[walk(p, d)];
        s.fish[walk(p, d)] = number;
    }
    for (int p = shark; (p = walk(p, s.heading[meal])) >= 0;) {
        int score = s.fish[p] ? eat(s, p) : 0;
        if (score > best) best = score;
    }
    return meal + best;
}

int main(void) {
    struct sea s;
    for (int p = 0, d; p < 16; p++) {
        scanf("%d %d", &s.fish[p], &d);
        s.heading[s.fish[p]] = d - 1;
    }
    printf("%d\n", eat(s, 0));
}
