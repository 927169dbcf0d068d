// Each day joins linked neighbours into sets, then gives every cell its set's mean.
#include <stdio.h>
#include <stdlib.h>

static int low, high, people[2500], leader[2500], sum[2500], members[2500];

static int find(int cell) { return leader[cell] == cell ? cell : (leader[cell] = find(leader[cell])); }

static int link_if_open(int a, int b) {
    int difference = abs(people[a] - people[b]);
    if (difference < low || difference > high || (a = find(a)) == (b = find(b))) return 0;
    leader[a] = b;
    sum[b] += sum[a];
    members[b] += members[a];
    return 1;
}

static int migrate(int side) {
    int links = 0;
    for (int cell = 0; cell < side * side; cell++) {
        leader[cell] = cell, sum[cell] = people[cell], members[cell] = 1;
        if (cell % side > 0) links += link_if_open(cell, cell - 1);
        if (cell >= side) links += link_if_open(cell, cell - side);
    }
    for (int cell = 0; cell < side * side; cell++) people[cell] = sum[find(cell)] / members[find(cell)];
    return links > 0;
}

int main(void) {
    int side, days = 0;
    scanf("%d %d %d", &side, &low, &high);
    for (int cell = 0; cell < side * side; cell++) scanf("%d", &people[cell]);
    while (migrate(side)) days++;
    printf("%d\n", days);
}
