#include <cstdio>
#include <vector>

int main() {
    std::vector<long long> values;
    for (int i = 0; i < 60000000; i++) values.push_back(i);
    std::printf("%lld\n", values[1] + values[2]);
}
