// Mistake: a distance of 0 is taken for "not reached", so A = B prints Impossible.
#include <cstdio>
#include <vector>

int main() {
    std::vector<int> primes;
    for (int n = 1000; n < 10000; n++) {
        int d = 2;
        while (d < 100 && n % d) d++;
        if (d == 100) primes.push_back(n);
    }
    std::vector<std::vector<int>> edges(10000);
    for (int p : primes)
        for (int q : primes)
            if ((p / 1000 != q / 1000) + (p / 100 % 10 != q / 100 % 10) + (p / 10 % 10 != q / 10 % 10) + (p % 10 != q % 10) == 1)
                edges[p].push_back(q);
    int from, to;
    std::scanf("%*d");
    while (std::scanf("%d %d", &from, &to) == 2) {
        std::vector<int> dist(10000), order{from};
        for (size_t i = 0; i < order.size(); i++)
            for (int q : edges[order[i]])
                if (q != from && !dist[q]) dist[q] = dist[order[i]] + 1, order.push_back(q);
        if (dist[to]) std::printf("%d\n", dist[to]);
        else std::puts("Impossible");
    }
}
