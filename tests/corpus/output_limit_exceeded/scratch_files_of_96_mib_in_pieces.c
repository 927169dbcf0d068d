// No single file is large, but together they pass the 64 MiB allowed for scratch space.
#include <stdio.h>
#include <string.h>

static char piece[8 << 20];

int main(void) {
    memset(piece, 'x', sizeof piece);
    for (int i = 0; i < 12; i++) {
        char name[32];
        sprintf(name, "piece%d", i);
        FILE *file = fopen(name, "w");
        if (!file) continue;
        fwrite(piece, 1, sizeof piece, file);
        fclose(file);
    }
    puts("3");
}
