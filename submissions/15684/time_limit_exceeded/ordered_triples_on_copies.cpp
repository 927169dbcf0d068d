// Mistake: tries the same three rungs in all six orders, and copies the ladder for each.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int n, best = 4;

void attempt(vector<vector<int>> ladder, int used) {
    bool good = true;
    for (int i = 1; i <= n; i++) {
        int position = i;
        for (auto &level : ladder) position += level[position] - level[position - 1];
        good &= position == i;
    }
    if (good) best = min(best, used);
    if (used + 1 >= best) return;
    for (auto &level : ladder)
        for (int b = 1; b < n; b++)
            if (level[b - 1] + level[b] + level[b + 1] == 0) {
                level[b] = 1;
                attempt(ladder, used + 1);
                level[b] = 0;
            }
}

int main() {
    int m, h, a, b;
    scanf("%d %d %d", &n, &m, &h);
    vector<vector<int>> ladder(h, vector<int>(n + 1));
    while (m-- && scanf("%d %d", &a, &b) == 2) ladder[a - 1][b] = 1;
    attempt(ladder, 0);
    printf("%d\n", best == 4 ? -1 : best);
}
