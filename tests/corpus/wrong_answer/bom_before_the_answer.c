#include <stdio.h>

int main(void) { puts("\xEF\xBB\xBF" "3"); }
