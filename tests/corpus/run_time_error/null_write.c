int *volatile nowhere;

int main(void) {
    int sum = 3;
    *nowhere = sum;
}
