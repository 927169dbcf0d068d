// Mistake: keeps one best cost per cell, losing equally cheap arrivals from other directions.
#include <cstdio>
#include <cstring>
#include <queue>

struct Beam { int cell, step, mirrors; };
char room[102 * 102];
int best[102 * 102];

int main() {
    int w, h, ends[2], found = 0;
    std::scanf("%d %d", &w, &h);
    for (int y = 1; y <= h; y++) std::scanf("%s", room + y * 102 + 1);
    for (int p = 0; p < 102 * 102; p++)
        if (room[p] == 'C') ends[found++] = p;
    std::memset(best, 0x3f, sizeof best);
    std::queue<Beam> q;
    for (q.push({ends[0], 0, -1}); !q.empty(); q.pop())
        for (int step : {-102, 1, 102, -1}) {
            Beam next{q.front().cell + step, step, q.front().mirrors + (step != q.front().step)};
            if (!room[next.cell] || room[next.cell] == '*' || next.mirrors >= best[next.cell]) continue;
            best[next.cell] = next.mirrors;
            q.push(next);
        }
    std::printf("%d\n", best[ends[1]]);
}
