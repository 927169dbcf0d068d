#include <iostream>

int main() {
    for (int i = 0; i < 10000000; i++) std::cout << "the answer is 3\n";
}
