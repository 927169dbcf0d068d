// Mistake: a cell is marked as soon as one link to it is tested, though another neighbour may link to it.
#include <stdio.h>
#include <stdlib.h>

int size, least, most, country[52 * 52], inside[52 * 52], side[] = {1, 52, -1, -52};

int one_day(void) {
    int tested[52 * 52] = {0}, joined[52 * 52] = {0}, list[2500], any = 0;
    for (int s = 0; s < 52 * 52; s++) {
        if (!inside[s] || joined[s]) continue;
        int length = 1, sum = 0;
        list[0] = s, joined[s] = tested[s] = 1;
        for (int i = 0; i < length; sum += country[list[i++]])
            for (int d = 0; d < 4; d++) {
                int t = list[i] + side[d], gap = abs(country[t] - country[list[i]]);
                if (!inside[t] || tested[t]) continue;
                tested[t] = 1;
                if (gap >= least && gap <= most) joined[t] = any = 1, list[length++] = t;
            }
        for (int i = 0; i < length; i++) country[list[i]] = sum / length;
    }
    return any;
}

int main(void) {
    int answer = 0;
    scanf("%d %d %d", &size, &least, &most);
    for (int y = 1; y <= size; y++)
        for (int x = 1; x <= size; x++) inside[y * 52 + x] = scanf("%d", &country[y * 52 + x]);
    while (one_day()) answer++;
    printf("%d\n", answer);
}
