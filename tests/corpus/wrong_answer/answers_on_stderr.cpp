#include <cstdio>

int main() { std::fputs("3\n", stderr); }
