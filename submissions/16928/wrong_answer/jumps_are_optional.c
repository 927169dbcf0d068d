// Mistake: the token may rest on a snake's head or a ladder's foot without being carried away.
#include <stdio.h>

int jump[101], turns[101], queue[101], head, tail;

void reach(int square, int count) {
    if (square == 0 || turns[square]) return;
    turns[square] = count;
    queue[tail++] = square;
}

int main(void) {
    int n, m, from, to;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < n + m; i++) {
        scanf("%d %d", &from, &to);
        jump[from] = to;
    }
    reach(1, 1);
    while (head < tail) {
        int now = queue[head++];
        for (int next = now + 1; next <= now + 6 && next <= 100; next++) {
            reach(next, turns[now] + 1);
            reach(jump[next], turns[now] + 1);
        }
    }
    printf("%d\n", turns[100] - 1);
}
