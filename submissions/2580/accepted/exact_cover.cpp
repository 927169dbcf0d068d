// Exact cover: always branches on the rule with the fewest placements left, largest digit first,
// so it often prints another completion than a row-by-row search.
#include <array>
#include <cstdio>
#include <vector>

// Placement p writes digit p % 9 + 1 into cell p / 9, and meets one rule of each of four kinds.
std::array<int, 4> rules_of(int p) {
    int cell = p / 9, digit = p % 9, row = cell / 9, column = cell % 9, box = row / 3 * 3 + column / 3;
    return {cell, 81 + row * 9 + digit, 162 + column * 9 + digit, 243 + box * 9 + digit};
}

std::vector<int> placements[324];
int met[324], clashes[729], digits[81];

void apply(int p, int change) {
    digits[p / 9] = p % 9 + 1;
    for (int rule : rules_of(p)) {
        met[rule] += change;
        for (int rival : placements[rule]) clashes[rival] += change;
    }
}

bool solve() {
    int tightest = -1, fewest = 10;
    for (int rule = 0; rule < 324 && fewest > 1; rule++) {
        if (met[rule]) continue;
        int left = 0;
        for (int p : placements[rule]) left += !clashes[p];
        if (left < fewest) fewest = left, tightest = rule;
    }
    if (tightest < 0) return true;
    for (int p : placements[tightest]) {
        if (clashes[p]) continue;
        apply(p, 1);
        if (solve()) return true;
        apply(p, -1);
    }
    return false;
}

int main() {
    for (int p = 728; p >= 0; p--)
        for (int rule : rules_of(p)) placements[rule].push_back(p);
    for (int cell = 0, given; cell < 81; cell++)
        if (std::scanf("%d", &given) == 1 && given) apply(cell * 9 + given - 1, 1);
    solve();
    for (int cell = 0; cell < 81; cell++) std::printf("%d%c", digits[cell], cell % 9 == 8 ? '\n' : ' ');
}
