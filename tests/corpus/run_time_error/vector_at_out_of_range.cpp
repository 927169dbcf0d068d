#include <vector>

int main() { return std::vector<int>(2).at(3); }
