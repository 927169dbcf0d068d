#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>

int main(void) {
    struct stat input;
    if (fstat(0, &input) != 0) return 1;
    const char *text = mmap(NULL, input.st_size, PROT_READ, MAP_PRIVATE, 0, 0);
    if (text == MAP_FAILED) return 2;
    printf("%d\n", (text[0] - '0') + (text[2] - '0'));
}
