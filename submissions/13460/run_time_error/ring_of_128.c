// Mistake: keeps the waiting states in a ring of 128, but more can wait at once.
#include <assert.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 16, RING = 128 };
char board[10 * WIDTH], seen[10 * WIDTH][10 * WIDTH];
struct State { int red, blue, tilts; } ring[RING];

int roll(int marble, int other, int step) {
    while (marble && board[marble + step] != '#' && marble + step != other)
        marble = board[marble + step] == 'O' ? 0 : marble + step;
    return marble;
}

int main(void) {
    int rows, head = 0, tail = 1, steps[] = {1, -1, WIDTH, -WIDTH};
    scanf("%d %*d", &rows);
    for (int row = 0; row < rows; row++) scanf("%s", board + row * WIDTH);
    ring[0].red = (char *)memchr(board, 'R', sizeof board) - board;
    ring[0].blue = (char *)memchr(board, 'B', sizeof board) - board;
    while (head < tail) {
        struct State now = ring[head++ % RING];
        for (int side = 0; side < 4 && now.tilts < 10; side++) {
            int red = roll(now.red, now.blue, steps[side]);
            int blue = roll(now.blue, red, steps[side]);
            red = roll(red, blue, steps[side]);
            if (!blue || seen[red][blue]) continue;
            if (!red) return printf("%d\n", now.tilts + 1), 0;
            assert(tail - head < RING);
            seen[red][blue] = 1;
            ring[tail++ % RING] = (struct State){red, blue, now.tilts + 1};
        }
    }
    puts("-1");
}
