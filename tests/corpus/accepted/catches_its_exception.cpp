#include <cstdio>

int main() {
    int a, b;
    std::scanf("%d %d", &a, &b);
    try {
        throw a + b;
    } catch (int sum) {
        std::printf("%d\n", sum);
    }
}
