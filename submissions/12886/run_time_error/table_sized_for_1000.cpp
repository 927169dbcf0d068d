// Mistake: assumes that a pile at most doubles to 1000, but it can grow to nearly 1500.
#include <array>
#include <cstdio>
#include <queue>

std::array<std::array<bool, 1001>, 1001> seen;

int main() {
    std::array<int, 3> start;
    for (int &pile : start) std::scanf("%d", &pile);
    std::queue<std::array<int, 3>> q;
    for (q.push(start); !q.empty(); q.pop()) {
        auto now = q.front();
        if (now[0] == now[1] && now[1] == now[2]) break;
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++) {
                if (now[i] >= now[j]) continue;
                auto next = now;
                next[j] -= now[i];
                next[i] *= 2;
                bool &mark = seen.at(next[0]).at(next[1]);
                if (!mark) q.push(next);
                mark = true;
            }
    }
    std::printf("%d\n", !q.empty());
}
