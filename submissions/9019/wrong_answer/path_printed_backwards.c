// Mistake: prints the commands while following the parent links, so the last comes first.
#include <stdio.h>
#include <string.h>

int from[10000], queue[10000], tail;
char how[10000];

void push(int next, int now, char command) {
    if (from[next] != -1) return;
    from[next] = now;
    how[next] = command;
    queue[tail++] = next;
}

int main(void) {
    int t, a, b;
    for (scanf("%d", &t); t > 0; t--) {
        scanf("%d %d", &a, &b);
        memset(from, -1, sizeof from);
        tail = 0;
        push(a, a, 0);
        for (int head = 0; from[b] == -1; head++) {
            int n = queue[head];
            push(n * 2 % 10000, n, 'D');
            push(n ? n - 1 : 9999, n, 'S');
            push(n % 1000 * 10 + n / 1000, n, 'L');
            push(n % 10 * 1000 + n / 10, n, 'R');
        }
        for (; b != a; b = from[b]) putchar(how[b]);
        putchar('\n');
    }
}
