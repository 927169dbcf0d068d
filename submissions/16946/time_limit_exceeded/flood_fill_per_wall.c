// Mistake: counts the region around every wall from scratch.
#include <stdio.h>

char board[1002][1002];
int visited[1002][1002], turn;

int count(int y, int x) {
    if (board[y][x] != '0' || visited[y][x] == turn) return 0;
    visited[y][x] = turn;
    return 1 + count(y, x - 1) + count(y, x + 1) + count(y - 1, x) + count(y + 1, x);
}

int main(void) {
    int height, width;
    scanf("%d %d", &height, &width);
    for (int y = 1; y <= height; y++) scanf("%s", &board[y][1]);
    for (int y = 1; y <= height; y++) {
        for (int x = 1; x <= width; x++) {
            if (board[y][x] == '0') {
                putchar('0');
                continue;
            }
            turn++;
            board[y][x] = '0';
            putchar('0' + count(y, x) % 10);
            board[y][x] = '1';
        }
        putchar('\n');
    }
}
