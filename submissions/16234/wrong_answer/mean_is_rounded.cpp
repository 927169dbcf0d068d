// Mistake: rounds the mean to the nearest integer instead of down.
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    int n, lo, hi, days = 0;
    std::scanf("%d %d %d", &n, &lo, &hi);
    std::vector<int> pop(n * n), team;
    for (int &p : pop) std::scanf("%d", &p);
    for (; days < 2000; days++) {
        std::vector<int> tomorrow(n * n, -1);
        for (int first = 0; first < n * n; first++) {
            if (tomorrow[first] >= 0) continue;
            team = {first};
            tomorrow[first] = 0;
            double sum = 0;
            for (size_t i = 0; i < team.size(); i++) {
                int p = team[i];
                sum += pop[p];
                for (int q : {p - n, p + n, p % n > 0 ? p - 1 : p, p % n < n - 1 ? p + 1 : p}) {
                    if (q < 0 || q >= n * n || tomorrow[q] >= 0) continue;
                    int gap = std::abs(pop[p] - pop[q]);
                    if (lo <= gap && gap <= hi) tomorrow[q] = 0, team.push_back(q);
                }
            }
            for (int p : team) tomorrow[p] = std::lround(sum / team.size());
        }
        if (tomorrow == pop) break;
        pop = tomorrow;
    }
    std::printf("%d\n", days);
}
