#include <cstdio>
#include <thread>

int main() {
    int a, b, sum = 0;
    std::scanf("%d %d", &a, &b);
    std::thread([&] { sum = a + b; }).join();
    std::printf("%d\n", sum);
}
