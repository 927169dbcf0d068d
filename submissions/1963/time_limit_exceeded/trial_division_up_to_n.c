// Mistake: counts all the divisors of every candidate, again and again.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int is_prime(int n) {
    int divisors = 0;
    for (int d = 1; d <= n; d++) divisors += n % d == 0;
    return divisors == 2;
}

int dist[10000], line[10000];

int main(void) {
    int target;
    scanf("%*d");
    while (scanf("%d %d", &line[0], &target) == 2) {
        memset(dist, -1, sizeof dist);
        dist[line[0]] = 0;
        for (int front = 0, back = 1; front < back; front++)
            for (int change = 1; change < 40; change++) {
                char text[12];
                sprintf(text, "%d", line[front]);
                text[change / 10] = '0' + change % 10;
                int n = atoi(text);
                if (is_prime(n) && dist[n] < 0) dist[n] = dist[line[front]] + 1, line[back++] = n;
            }
        printf("%d\n", dist[target]);
    }
}
