// Mistake: the count of eaten fish is not reset on growing, so the shark then grows with every meal.
#include <cstdio>
#include <set>
#include <tuple>

int space[20][20];

int main() {
    int n, size = 2, eaten = 0, answer = 0;
    std::set<std::tuple<int, int, int>> open;
    std::set<int> seen;
    std::scanf("%d", &n);
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++) {
            std::scanf("%d", &space[r][c]);
            if (space[r][c] == 9) space[r][c] = 0, open.insert({0, r, c});
        }
    while (!open.empty()) {
        auto [time, r, c] = *open.begin();
        open.erase(open.begin());
        if (r < 0 || c < 0 || r == n || c == n || space[r][c] > size || !seen.insert(r * n + c).second) continue;
        if (space[r][c] && space[r][c] < size) {
            space[r][c] = 0;
            answer = time;
            if (++eaten == size) size++;
            open.clear();
            seen = {r * n + c};
        }
        for (int d : {-1, 1}) open.insert({{time + 1, r + d, c}, {time + 1, r, c + d}});
    }
    std::printf("%d\n", answer);
}
