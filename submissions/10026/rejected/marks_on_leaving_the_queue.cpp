// Mistake: cells are marked only when dequeued, so copies multiply until time or memory runs out.
#include <cstdio>
#include <queue>

char art[102 * 102];

int count_areas() {
    bool visited[102 * 102] = {};
    int areas = 0;
    for (int start = 0; start < 102 * 102; start++) {
        if (!art[start] || visited[start]) continue;
        areas++;
        std::queue<int> q;
        for (q.push(start); !q.empty(); q.pop()) {
            int p = q.front();
            visited[p] = true;
            for (int next : {p + 1, p - 1, p + 102, p - 102})
                if (art[next] == art[p] && !visited[next]) q.push(next);
        }
    }
    return areas;
}

int main() {
    int n;
    std::scanf("%d", &n);
    for (int row = 1; row <= n; row++) std::scanf("%s", art + row * 102 + 1);
    std::printf("%d ", count_areas());
    for (char &colour : art)
        if (colour == 'G') colour = 'R';
    std::printf("%d\n", count_areas());
}
