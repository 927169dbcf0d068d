// Mistake: the three loops may pick the same cell, so fewer than three walls are built.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, m, best = 0;
    scanf("%d %d", &n, &m);
    vector<int> lab(100, 1), empty, viruses;
    for (int r = 1; r <= n; r++)
        for (int p = r * 10 + 1; p <= r * 10 + m; p++) {
            scanf("%d", &lab[p]);
            if (lab[p] != 1) (lab[p] ? viruses : empty).push_back(p);
        }
    for (size_t i = 0; i < empty.size(); i++)
        for (size_t j = i; j < empty.size(); j++)
            for (size_t k = j; k < empty.size(); k++) {
                vector<int> now = lab, q = viruses;
                now[empty[i]] = now[empty[j]] = now[empty[k]] = 1;
                for (size_t head = 0; head < q.size(); head++)
                    for (int step : {-10, -1, 1, 10})
                        if (int p = q[head] + step; now[p] == 0) now[p] = 2, q.push_back(p);
                best = max(best, (int)count(now.begin(), now.end(), 0));
            }
    printf("%d\n", best);
}
