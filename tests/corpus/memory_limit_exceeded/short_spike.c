#include <stdio.h>
#include <sys/mman.h>

int main(void) {
    size_t size = 200 << 20;
    volatile char *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t i = 0; i < size; i += 4096) block[i] = 1;
    munmap((void *)block, size);
    puts("3");
}
