// Creating the marker fails if an earlier run's copy is still there.
#include <fcntl.h>
#include <stdio.h>

int main(void) {
    if (open("marker", O_WRONLY | O_CREAT | O_EXCL, 0600) < 0) return 1;
    int a, b;
    scanf("%d %d", &a, &b);
    printf("%d\n", a + b);
}
