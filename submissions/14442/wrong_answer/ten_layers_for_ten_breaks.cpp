// Mistake: ten layers cover 0 to 9 breaks, so the tenth break is never allowed.
#include <cstdio>
#include <queue>

const int LAYERS = 10;
struct State { int y, x, breaks, length; };
char wall[1002][1002];
bool seen[1002][1002][LAYERS];

int main() {
    int n, m, k;
    std::scanf("%d %d %d", &n, &m, &k);
    for (int y = 1; y <= n; y++) std::scanf("%s", wall[y] + 1);
    std::queue<State> q;
    for (q.push({1, 1, 0, 1}); !q.empty(); q.pop()) {
        State s = q.front();
        if (s.y == n && s.x == m) break;
        for (auto [y, x] : {std::pair{s.y + 1, s.x}, {s.y, s.x + 1}, {s.y - 1, s.x}, {s.y, s.x - 1}}) {
            int breaks = s.breaks + (wall[y][x] == '1');
            if (!wall[y][x] || breaks > k || breaks >= LAYERS || seen[y][x][breaks]) continue;
            seen[y][x][breaks] = true;
            q.push({y, x, breaks, s.length + 1});
        }
    }
    std::printf("%d\n", q.empty() ? -1 : q.front().length);
}
