#include <stdio.h>

int main(void) { fwrite("3", 1, sizeof "3", stdout); }
