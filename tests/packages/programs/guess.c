// Answers guesses of the number in its input. RIGHT and WRONG are the convention's exit codes.
#include <stdio.h>

int main(int count, char **arguments) {
    int secret, guess;
    fscanf(fopen(arguments[1], "r"), "%d", &secret);
    while (scanf("%d", &guess) == 1 && guess >= 1 && guess <= 100) {
        puts(guess < secret ? "higher" : guess > secret ? "lower" : "correct");
        fflush(stdout);
        if (guess == secret) return RIGHT;
    }
    fputs("no legal guess", stderr);
    return WRONG;
}
