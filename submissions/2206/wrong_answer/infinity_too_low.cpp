// Mistake: 100,000 stands for "unreached", but a winding route can be several times longer.
#include <algorithm>
#include <array>
#include <cstdio>
#include <queue>

const int INF = 100000;
char grid[1002][1002];
int dist[2][1002][1002];

int main() {
    int n, m;
    std::scanf("%d %d", &n, &m);
    for (int y = 1; y <= n; y++) {
        std::scanf("%s", grid[y] + 1);
        for (auto &layer : dist) std::fill_n(layer[y] + 1, m, INF);
    }
    std::queue<std::array<int, 3>> q;
    auto relax = [&](int broken, int y, int x, int length) {
        broken += grid[y][x] == '1';
        if (broken < 2 && length < dist[broken][y][x]) dist[broken][y][x] = length, q.push({broken, y, x});
    };
    for (relax(0, 1, 1, 1); !q.empty(); q.pop()) {
        auto [broken, y, x] = q.front();
        for (int d : {-1, 1}) {
            relax(broken, y + d, x, dist[broken][y][x] + 1);
            relax(broken, y, x + d, dist[broken][y][x] + 1);
        }
    }
    int answer = std::min(dist[0][n][m], dist[1][n][m]);
    std::printf("%d\n", answer == INF ? -1 : answer);
}
