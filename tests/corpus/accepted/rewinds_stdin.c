#include <stdio.h>
#include <unistd.h>

int main(void) {
    char first, line[3];
    if (read(0, &first, 1) != 1 || lseek(0, 0, SEEK_SET) != 0 || read(0, line, 3) != 3) return 1;
    printf("%d\n", (line[0] - '0') + (line[2] - '0'));
}
