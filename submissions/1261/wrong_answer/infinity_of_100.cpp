// Mistake: takes the side length, 100, for the most walls on a route; there can be 197.
#include <cstdio>
#include <deque>

const int INF = 100;
int wall[102][102], cost[102][102];

int main() {
    int width, height;
    std::scanf("%d %d", &width, &height);
    for (int y = 1; y <= height; y++)
        for (int x = 1; x <= width; x++) std::scanf("%1d", &wall[y][x]), cost[y][x] = INF;
    cost[1][1] = 0;
    std::deque<std::pair<int, int>> rooms{{1, 1}};
    while (!rooms.empty()) {
        auto [y, x] = rooms.front();
        rooms.pop_front();
        for (auto [ny, nx] : {std::pair{y - 1, x}, {y + 1, x}, {y, x - 1}, {y, x + 1}}) {
            if (cost[y][x] + wall[ny][nx] >= cost[ny][nx]) continue;
            cost[ny][nx] = cost[y][x] + wall[ny][nx];
            if (wall[ny][nx]) rooms.push_back({ny, nx});
            else rooms.push_front({ny, nx});
        }
    }
    std::printf("%d\n", cost[height][width]);
}
