// Mistake: the shark looks no further than the first empty cell in its line.
#include <algorithm>
#include <array>
#include <cstdio>

struct Fish { int id = -1, dir = 0; };
using Tank = std::array<Fish, 36>;
const int STEP[] = {0, -6, -7, -1, 5, 6, 7, 1, -5};
int answer;

void dfs(Tank tank, int shark, int sum) {
    Fish eaten = tank[shark];
    answer = std::max(answer, sum += eaten.id);
    tank[shark].id = -1;
    for (int id = 1; id <= 16; id++) {
        auto f = std::find_if(tank.begin(), tank.end(), [&](Fish x) { return x.id == id; });
        if (f == tank.end()) continue;
        while (f[STEP[f->dir]].id < 0) f->dir = f->dir % 8 + 1;
        std::swap(*f, f[STEP[f->dir]]);
    }
    tank[shark].id = 0;
    for (int p = shark + STEP[eaten.dir]; tank[p].id > 0; p += STEP[eaten.dir]) dfs(tank, p, sum);
}

int main() {
    Tank tank;
    for (int r = 1; r <= 4; r++)
        for (int c = 1; c <= 4; c++) std::scanf("%d %d", &tank[r * 6 + c].id, &tank[r * 6 + c].dir);
    dfs(tank, 7, 0);
    std::printf("%d\n", answer);
}
