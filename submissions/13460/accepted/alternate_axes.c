// Two tilts in a row along one axis are no better than the second alone, which leaves 4 * 2^9 sequences.
#include <stdio.h>
#include <string.h>

enum { WIDTH = 16, GONE = 0, TOO_MANY = 11 };
static char board[10 * WIDTH];

static int roll(int marble, int other, int step) {
    while (marble != GONE && board[marble + step] != '#' && marble + step != other)
        marble = board[marble + step] == 'O' ? GONE : marble + step;
    return marble;
}

// The fewest tilts in all, if tilt number `count` goes along `axis`.
static int fewest(int red, int blue, int axis, int count) {
    int best = TOO_MANY;
    for (int step = -axis; step <= axis && count < TOO_MANY; step += 2 * axis) {
        int next_red = roll(red, blue, step), next_blue = roll(blue, next_red, step);
        next_red = roll(next_red, next_blue, step);
        if (next_blue == GONE) continue;
        int total = next_red == GONE ? count : fewest(next_red, next_blue, WIDTH / axis, count + 1);
        if (total < best) best = total;
    }
    return best;
}

int main(void) {
    int rows;
    scanf("%d %*d", &rows);
    for (int row = 0; row < rows; row++) scanf("%s", board + row * WIDTH);
    int red = (char *)memchr(board, 'R', sizeof board) - board;
    int blue = (char *)memchr(board, 'B', sizeof board) - board;
    int across = fewest(red, blue, 1, 1), down = fewest(red, blue, WIDTH, 1);
    int best = across < down ? across : down;
    printf("%d\n", best < TOO_MANY ? best : -1);
}
