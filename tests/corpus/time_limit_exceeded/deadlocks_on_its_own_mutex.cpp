#include <cstdio>
#include <ctime>
#include <pthread.h>

int main() {
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    timespec give_up{std::time(nullptr) + 18, 0};
    pthread_mutex_lock(&lock);
    pthread_mutex_timedlock(&lock, &give_up);
    std::puts("3");
}
