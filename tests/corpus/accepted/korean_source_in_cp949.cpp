// Saved as CP949; the literal has three bytes only once the source is converted to UTF-8.
#include <cstdio>

int main() {
    int a, b;
    std::scanf("%d %d", &a, &b);
    std::printf("%d\n", sizeof "гу" == 4 ? a + b : -1);
}
