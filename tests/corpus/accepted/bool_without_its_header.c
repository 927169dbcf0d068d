#include <stdio.h>

int main(void) {
    bool is_right = true;
    if (is_right) puts("3");
}
