// Mistake: 0 is both "unvisited" and "no moves", so a piece already on its target gets 2.
#include <cstdio>
#include <queue>

int moves[200][200];
const int STEP[6][2] = {{-2, -1}, {-2, 1}, {0, -2}, {0, 2}, {2, -1}, {2, 1}};

int main() {
    int n, r1, c1, r2, c2;
    std::scanf("%d %d %d %d %d", &n, &r1, &c1, &r2, &c2);
    std::queue<std::pair<int, int>> q;
    for (q.push({r1, c1}); !q.empty(); q.pop()) {
        auto [r, c] = q.front();
        for (auto [dr, dc] : STEP) {
            int nr = r + dr, nc = c + dc;
            if (nr < 0 || nr >= n || nc < 0 || nc >= n || moves[nr][nc]) continue;
            moves[nr][nc] = moves[r][c] + 1;
            q.push({nr, nc});
        }
    }
    std::printf("%d\n", moves[r2][c2] ? moves[r2][c2] : -1);
}
