#include <stdio.h>

int answer() {
    puts("3");
    return;
}

int main(void) { answer(); }
