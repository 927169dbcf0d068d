// Measures the distance from each end to every cell, walls as dead ends, then joins the two halves.
#include <algorithm>
#include <cstdio>
#include <vector>

const int WIDTH = 1002, FAR = 100000000;
char maze[WIDTH * WIDTH];

std::vector<int> distances_from(int source) {
    std::vector<int> distance(WIDTH * WIDTH, FAR), queue{source};
    distance[source] = 0;
    for (size_t head = 0; head < queue.size(); head++) {
        int cell = queue[head];
        for (int next : {cell - WIDTH, cell - 1, cell + 1, cell + WIDTH}) {
            if (!maze[next] || distance[next] != FAR) continue;
            distance[next] = distance[cell] + 1;
            if (maze[next] == '0') queue.push_back(next);
        }
    }
    return distance;
}

int main() {
    int rows, columns, best = FAR;
    std::scanf("%d %d", &rows, &columns);
    for (int row = 1; row <= rows; row++) std::scanf("%s", maze + row * WIDTH + 1);
    auto there = distances_from(WIDTH + 1), back = distances_from(rows * WIDTH + columns);
    for (int cell = 0; cell < WIDTH * WIDTH; cell++) best = std::min(best, there[cell] + back[cell] + 1);
    std::printf("%d\n", best < FAR ? best : -1);
}
