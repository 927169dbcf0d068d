// Makes ordinary library calls in its working folder, and prints 3 if all of them work.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

#define CHECK(holds) if (!(holds)) return printf("%s: %m\n", #holds), 0

static struct stat status(const char *path) {
    struct stat found = {0};
    lstat(path, &found);
    return found;
}

int main(void) {
    int number = 0, file, folder;
    FILE *spool = tmpfile();
    CHECK(spool && fputs("7", spool) >= 0 && !fseek(spool, 0, SEEK_SET) && fscanf(spool, "%d", &number) == 1);

    CHECK(!mkdir("d", 0755) && (folder = open("d", O_RDONLY)) >= 0 && (file = open("d/f", O_RDWR | O_CREAT, 0644)) >= 0);
    CHECK(!chmod("d/../d/f", 0640) && (status("d/f").st_mode & 0777) == 0640);
    CHECK(!fchmod(file, 0604) && (status("d/f").st_mode & 0777) == 0604);
    CHECK(!fchmodat(folder, "f", 0600, 0) && (status("d/f").st_mode & 0777) == 0600);
    CHECK(chmod("absent", 0600) && errno == ENOENT);
    CHECK(!utime("d/f", &(struct utimbuf){5, 6}) && status("d/f").st_mtime == 6);
    CHECK(!futimens(file, NULL) && status("d/f").st_mtime > 6);
    CHECK(!symlink("d/f", "link") && !truncate("link", 9) && status("d/f").st_size == 9);
    CHECK(!utimensat(AT_FDCWD, "link", (struct timespec[]){{7}, {8}}, AT_SYMLINK_NOFOLLOW));
    CHECK(status("link").st_mtime == 8 && status("d/f").st_mtime != 8);
    CHECK(!fchown(file, getuid(), getgid()) && (listxattr("d/f", NULL, 0) >= 0 || errno == ENOTSUP));
    CHECK(!flock(file, LOCK_EX) && !lockf(file, F_LOCK, 0) && !lockf(file, F_TEST, 0));
    CHECK(!link("d/f", "again") && !unlink("d/f") && status("again").st_nlink == 1);

    char name[32];
    snprintf(name, sizeof name, "/judge-test-%d", getpid());
    sem_t *semaphore = sem_open(name, O_CREAT | O_EXCL, 0600, 1);
    CHECK(semaphore != SEM_FAILED && sem_open(name, 0) == semaphore && !sem_unlink(name) && !sem_wait(semaphore));
    CHECK((file = shm_open(name, O_RDWR | O_CREAT, 0600)) >= 0 && !shm_unlink(name) && !ftruncate(file, 64));

    CHECK(!pthread_setschedparam(pthread_self(), SCHED_OTHER, &(struct sched_param){0}));
    CHECK(signal(SIGUSR1, SIG_IGN) != SIG_ERR && !sigqueue(getpid(), SIGUSR1, (union sigval){0}));
    // 51 is PR_SVE_GET_VL. Without SVE, the kernel's own answer is EINVAL.
    CHECK(prctl(51, 0, 0, 0, 0) >= 0 || errno == EINVAL);

    CHECK(localtime(&(time_t){0})->tm_hour == 0 && getenv("USER"));
    puts("3");
}
