#include <cstdio>

int main() {
    int a, b;
    std::scanf("%d %d", &a, &b);
    auto descend = [](auto self, int depth, int value) -> int {
        volatile int kept[8] = {value};
        if (depth == 0) return value;
        int below = self(self, depth - 1, value);
        return below == kept[0] ? below : -1;
    };
    std::printf("%d\n", descend(descend, 1000000, a + b));
}
