#include <string.h>
#include <unistd.h>

static char block[4 << 20];

int main(void) {
    memset(block, '3', sizeof block);
    write(1, block, sizeof block);
}
