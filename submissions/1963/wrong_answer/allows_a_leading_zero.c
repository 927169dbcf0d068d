// Mistake: the first digit may become 0, which opens shortcuts through primes below 1000.
#include <stdio.h>

char composite[10000] = {1, 1};

int main(void) {
    for (int i = 2; i < 100; i++)
        for (int j = i * i; j < 10000; j += i) composite[j] = 1;
    int cases, a, b;
    for (scanf("%d", &cases); cases--;) {
        int steps[10000] = {0}, queue[1300], tail = 0;
        scanf("%d %d", &a, &b);
        steps[queue[tail++] = a] = 1;
        for (int head = 0; head < tail; head++)
            for (int unit = 1, n = queue[head]; unit <= 1000; unit *= 10)
                for (int digit = 0; digit <= 9; digit++) {
                    int next = n + (digit - n / unit % 10) * unit;
                    if (!composite[next] && !steps[next]) steps[queue[tail++] = next] = steps[n] + 1;
                }
        printf("%d\n", steps[b] - 1);
    }
}
