// Mistake: riding a ladder or a snake is counted as a turn of its own.
#include <cstdio>
#include <queue>

int link_to[101];
bool seen[107];

int main() {
    int n, m;
    std::scanf("%d %d", &n, &m);
    for (int left = n + m, x; left > 0; left--) {
        std::scanf("%d", &x);
        std::scanf("%d", &link_to[x]);
    }
    std::queue<std::pair<int, int>> q;
    for (q.push({1, 0}); q.front().first != 100; q.pop()) {
        auto [square, turns] = q.front();
        if (square > 100 || seen[square]) continue;
        seen[square] = true;
        if (link_to[square]) q.push({link_to[square], turns + 1});
        else for (int die = 1; die <= 6; die++) q.push({square + die, turns + 1});
    }
    std::printf("%d\n", q.front().second);
}
