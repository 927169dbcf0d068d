// Mistake: no visited marks, so the work grows sixfold with every turn.
#include <stdio.h>

int board[101];

int can_finish(int square, int rolls) {
    if (square == 100) return 1;
    if (rolls == 0) return 0;
    for (int die = 1; die <= 6 && square + die <= 100; die++)
        if (can_finish(board[square + die], rolls - 1)) return 1;
    return 0;
}

int main(void) {
    int ladders, snakes, a, b, rolls = 1;
    for (int i = 1; i <= 100; i++) board[i] = i;
    scanf("%d %d", &ladders, &snakes);
    while (scanf("%d %d", &a, &b) == 2) board[a] = b;
    while (!can_finish(1, rolls)) rolls++;
    printf("%d\n", rolls);
}
