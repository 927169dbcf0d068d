#include <math.h>
#include <stdio.h>

int main(void) {
    double a, b;
    scanf("%lf %lf", &a, &b);
    printf("%ld\n", lround(log(exp(a) * exp(b))));
}
