#include <stdio.h>

/*
void main()
*/
int main(void) {
    puts("3");
    return 1;
}
