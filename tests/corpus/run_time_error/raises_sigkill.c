// The same signal as the judge's own stop, but no limit was reached.
#include <signal.h>

int main(void) { raise(SIGKILL); }
