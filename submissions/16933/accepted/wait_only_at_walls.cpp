// One level per action. Arriving earlier with as many breaks is never worse, since waiting is free
// of breaks; so a walker waits only at night beside a wall, and each cell keeps its fewest breaks.
#include <cstdio>
#include <cstring>
#include <vector>

const int PITCH = 1002;
char maze[PITCH * PITCH], fewest[PITCH * PITCH];
struct Walker { int cell, breaks; };

int shortest(int goal, int allowed) {
    std::memset(fewest, allowed + 1, sizeof fewest);
    std::vector<Walker> now{{PITCH + 1, 0}}, later;
    for (int length = 1; !now.empty(); length++) {
        bool night = length % 2 == 0;
        for (auto [cell, breaks] : now) {
            if (cell == goal) return length;
            bool waits = false;
            for (int next : {cell + 1, cell + PITCH, cell - 1, cell - PITCH}) {
                bool wall = maze[next] == '1';
                if (!maze[next] || breaks + wall >= fewest[next]) continue;
                if (wall && night) {
                    waits = true;
                } else {
                    fewest[next] = breaks + wall;
                    later.push_back({next, breaks + wall});
                }
            }
            if (waits) later.push_back({cell, breaks});
        }
        now.swap(later);
        later.clear();
    }
    return -1;
}

int main() {
    int rows, columns, allowed;
    std::scanf("%d %d %d", &rows, &columns, &allowed);
    for (int row = 1; row <= rows; row++) std::scanf("%s", maze + row * PITCH + 1);
    std::printf("%d\n", shortest(rows * PITCH + columns, allowed));
}
