// Mistake: the queue has one slot per cell, but a cell is queued once for each number of breaks.
#include <array>
#include <cstdio>

struct Node { int r, c, left, steps; };
std::array<Node, 1000 * 1000> nodes;
char board[1000][1001];
unsigned short layers_seen[1000][1000];
int n, m, tail;

void enqueue(int r, int c, int left, int steps) {
    if (r < 0 || r == n || c < 0 || c == m) return;
    left -= board[r][c] - '0';
    if (left < 0 || layers_seen[r][c] >> left & 1) return;
    layers_seen[r][c] |= 1 << left;
    nodes.at(tail++) = {r, c, left, steps};
}

int main() {
    int k, answer = -1;
    std::scanf("%d %d %d", &n, &m, &k);
    for (int r = 0; r < n; r++) std::scanf("%s", board[r]);
    enqueue(0, 0, k, 1);
    for (int head = 0; head < tail && answer < 0; head++) {
        auto [r, c, left, steps] = nodes[head];
        if (r == n - 1 && c == m - 1) answer = steps;
        for (int d : {1, -1}) enqueue(r + d, c, left, steps + 1), enqueue(r, c + d, left, steps + 1);
    }
    std::printf("%d\n", answer);
}
