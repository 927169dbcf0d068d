#include <stdio.h>

int main(void) {
    int a, b, sum;
    scanf("%d %d", &a, &b);
    FILE *notes = fopen("notes.txt", "w");
    if (!notes) return 1;
    fprintf(notes, "%d\n", a + b);
    fclose(notes);
    notes = fopen("notes.txt", "r");
    if (!notes || fscanf(notes, "%d", &sum) != 1) return 2;
    printf("%d\n", sum);
}
