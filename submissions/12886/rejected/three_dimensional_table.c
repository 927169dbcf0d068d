// Mistake: clears a gigabyte of marks for all three piles, which runs out of memory or of time.
#include <stdio.h>
#include <string.h>

char visited[1000][1000][1000];

int solve(int a, int b, int c) {
    if (a > b) return solve(b, a, c);
    if (b > c) return solve(a, c, b);
    if (a == c) return 1;
    if (c >= 1000 || visited[a][b][c]) return 0;
    visited[a][b][c] = 1;
    return (a < b && solve(2 * a, b - a, c)) || (b < c && solve(a, 2 * b, c - b)) || solve(2 * a, b, c - a);
}

int main(void) {
    int a, b, c;
    scanf("%d %d %d", &a, &b, &c);
    memset(visited, 0, sizeof visited);
    printf("%d\n", solve(a, b, c));
}
