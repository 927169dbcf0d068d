// Mistake: ground that the water never reaches keeps flood time -1, which counts as already flooded.
#include <cstdio>
#include <vector>
using namespace std;

char f[52 * 52];

template <class Allowed> vector<int> spread(char source, Allowed allowed) {
    vector<int> when(52 * 52, -1), q;
    for (int p = 0; p < 52 * 52; p++)
        if (f[p] == source) when[p] = 0, q.push_back(p);
    for (size_t i = 0; i < q.size(); i++)
        for (int to : {q[i] - 52, q[i] + 52, q[i] - 1, q[i] + 1})
            if (when[to] < 0 && allowed(to, when[q[i]] + 1)) when[to] = when[q[i]] + 1, q.push_back(to);
    return when;
}

int main() {
    int r, c, den = 0;
    scanf("%d %d", &r, &c);
    while (r > 0) scanf("%s", f + 52 * r-- + 1);
    while (f[den] != 'D') den++;
    auto flood = spread('*', [](int p, int) { return f[p] == '.' || f[p] == 'S'; });
    auto walk = spread('S', [&](int p, int t) { return p == den || (f[p] == '.' && t < flood[p]); });
    if (walk[den] < 0) puts("KAKTUS");
    else printf("%d\n", walk[den]);
}
