// A shell's code for "command not found" is still the program's own failure.
int main(void) { return 127; }
