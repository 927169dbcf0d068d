// Mistake: packs three bits per command into 32 bits, but some answers have 11 commands or more.
#include <stdio.h>

void print(unsigned path) {
    if (path == 0) return;
    print(path / 8);
    putchar(" DSLR"[path % 8]);
}

int main(void) {
    int a, b;
    scanf("%*d");
    while (scanf("%d %d", &a, &b) == 2) {
        static unsigned path[10000];
        static int queue[10000];
        char seen[10000] = {0};
        queue[0] = a, path[a] = 0, seen[a] = 1;
        for (int head = 0, tail = 1; !seen[b]; head++) {
            int n = queue[head];
            int to[] = {n * 2 % 10000, (n + 9999) % 10000, n * 10 % 10000 + n / 1000, n / 10 + n % 10 * 1000};
            for (int i = 0; i < 4; i++)
                if (!seen[to[i]]) seen[to[i]] = 1, path[to[i]] = path[n] * 8 + i + 1, queue[tail++] = to[i];
        }
        print(path[b]);
        puts("");
    }
}
