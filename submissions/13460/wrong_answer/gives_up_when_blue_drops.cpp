// Mistake: a tilt that drops blue ends the whole search instead of that one branch.
#include <cstdio>
#include <set>

char a[100];

int solve(int red, int blue, int m) {
    std::set<std::pair<int, int>> states{{red, blue}};
    for (int tilt = 1; tilt <= 10; tilt++) {
        std::set<std::pair<int, int>> after;
        for (auto state : states)
            for (int d : {-m, 1, m, -1}) {
                auto [r, b] = state;
                for (int tick = 0; tick < 10; tick++) {
                    if (a[r] != 'O' && a[r + d] != '#' && r + d != b) r += d;
                    if (a[b + d] == 'O') return -1;
                    if (a[b + d] != '#' && b + d != r) b += d;
                }
                if (a[r] == 'O') return tilt;
                after.insert({r, b});
            }
        states = after;
    }
    return -1;
}

int main() {
    int n, m, where[128];
    std::scanf("%d %d", &n, &m);
    for (int i = 0; i < n * m; i++) std::scanf(" %c", a + i), where[(int)a[i]] = i;
    std::printf("%d\n", solve(where['R'], where['B'], m));
}
