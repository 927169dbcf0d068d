// Searches forwards from A and backwards from B, a level at a time, until the two meet.
#include <cstdio>
#include <string>
#include <vector>

struct Side {
    struct Link { int neighbour = -1; char command = 0; };
    std::vector<Link> link = std::vector<Link>(10000);
    std::vector<int> frontier;

    explicit Side(int root) : frontier{root} { link[root].neighbour = root; }

    std::string path_to_root(int n) const {
        std::string path;
        for (; link[n].command; n = link[n].neighbour) path += link[n].command;
        return path;
    }
};

// Adds one level to `side`; returns a value that both sides have reached, or -1.
int grow(Side &side, const Side &other, bool backwards) {
    std::vector<int> level;
    level.swap(side.frontier);
    for (int n : level) {
        auto reach = [&](int next, char command) {
            if (side.link[next].neighbour >= 0) return;
            side.link[next] = {n, command};
            side.frontier.push_back(next);
        };
        reach(n % 10 * 1000 + n / 10, backwards ? 'L' : 'R');
        reach(n % 1000 * 10 + n / 1000, backwards ? 'R' : 'L');
        reach((n + (backwards ? 1 : 9999)) % 10000, 'S');
        if (!backwards) {
            reach(n * 2 % 10000, 'D');
        } else if (n % 2 == 0) {
            reach(n / 2, 'D');
            reach(n / 2 + 5000, 'D');
        }
    }
    for (int n : side.frontier)
        if (other.link[n].neighbour >= 0) return n;
    return -1;
}

int main() {
    int cases, a, b;
    std::scanf("%d", &cases);
    while (cases-- && std::scanf("%d %d", &a, &b) == 2) {
        Side from(a), to(b);
        int middle = -1;
        while (middle < 0)
            middle = from.frontier.size() <= to.frontier.size() ? grow(from, to, false) : grow(to, from, true);
        std::string back = from.path_to_root(middle);
        std::puts((std::string(back.rbegin(), back.rend()) + to.path_to_root(middle)).c_str());
    }
}
