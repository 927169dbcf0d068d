// A shell's code for "killed" is still the program's own failure.
int main(void) { return 137; }
