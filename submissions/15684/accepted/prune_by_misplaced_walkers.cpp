// Iterative deepening. A rung exchanges two walkers' ends, so k rungs fix at most 2k of them.
#include <cstdio>
#include <numeric>
#include <utility>

int poles, levels;
bool rung[30][11];

int misplaced() {
    int walker[11], count = 0;
    std::iota(walker, walker + 11, 0);
    for (int level = 0; level < levels; level++)
        for (int pole = 1; pole < poles; pole++)
            if (rung[level][pole]) std::swap(walker[pole], walker[pole + 1]);
    for (int pole = 1; pole <= poles; pole++) count += walker[pole] != pole;
    return count;
}

bool can_fix(int spare, int first_slot) {
    if (misplaced() > 2 * spare) return false;
    if (spare == 0) return true;
    for (int slot = first_slot; slot < levels * (poles - 1); slot++) {
        bool *here = &rung[slot / (poles - 1)][slot % (poles - 1) + 1];
        if (here[-1] || here[0] || here[1]) continue;
        *here = true;
        if (can_fix(spare - 1, slot + 1)) return true;
        *here = false;
    }
    return false;
}

int main() {
    int given, level, pole, added = 0;
    std::scanf("%d %d %d", &poles, &given, &levels);
    while (std::scanf("%d %d", &level, &pole) == 2) rung[level - 1][pole] = true;
    // Every rung flips the parity of the permutation, so the total number must be even.
    for (added = given % 2; added <= 3 && !can_fix(added, 0);) added += 2;
    std::printf("%d\n", added <= 3 ? added : -1);
}
