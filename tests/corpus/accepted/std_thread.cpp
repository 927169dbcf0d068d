#include <cstdio>
#include <thread>

int main() {
    std::thread([] { std::puts("3"); }).join();
}
