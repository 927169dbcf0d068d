#include <bit>
#include <compare>
#include <concepts>
#include <cstdio>
#include <span>

struct Term {
    int value;
    auto operator<=>(const Term &) const = default;
};

std::integral auto total(std::span<const Term> terms) {
    int sum = 0;
    for (auto [value] : terms) sum += value;
    return sum;
}

int main() {
    static_assert(std::popcount(7u) == 3 && Term{.value = 1} < Term{.value = 2});
    Term terms[2];
    std::scanf("%d %d", &terms[0].value, &terms[1].value);
    std::printf("%d\n", total(terms));
}
