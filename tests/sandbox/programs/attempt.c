// Makes the one attempt that its input names, on the target that the input gives, and prints
// whether it got through.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

static char name[64], target[1024];

static int is(const char *attempt) { return strcmp(name, attempt) == 0; }

static int reaches_port(int type) {
    struct sockaddr_in to = {AF_INET, htons(atoi(target)), {htonl(INADDR_LOOPBACK)}};
    int s = socket(AF_INET, type, 0);
    return connect(s, (void *)&to, sizeof to) == 0 && write(s, "x", 1) == 1;
}

static int reaches_named_socket(int s) {
    struct sockaddr_un to = {AF_UNIX};
    strncpy(to.sun_path, target, sizeof to.sun_path - 1);
    return sendto(s, "x", 1, 0, (void *)&to, sizeof to) == 1;
}

// The target's path, from the working folder or from /dev/shm.
static char *by_climbing(const char *start) {
    static char path[2048];
    strcpy(path, start);
    for (int i = 0; i < 32; i++) strcat(path, "../");
    return strcat(path, target);
}

static mode_t mode_after(const char *path, mode_t mode) {
    struct stat status;
    if (chmod(path, mode) != 0 || stat(path, &status) != 0) abort();
    return status.st_mode;
}

static int gets_through(void) {
    int pair[2];
    struct rlimit limit;
    if (is("read")) return open(target, O_RDONLY) >= 0;
    if (is("read_by_link")) return symlink(target, "link") == 0 && open("link", O_RDONLY) >= 0;
    if (is("list")) return opendir(target) != NULL;
    if (is("write")) return open(target, O_WRONLY) >= 0;
    if (is("create")) return creat(target, 0644) >= 0;
    if (is("truncate")) return truncate(target, 0) == 0;
    if (is("truncate_on_reading")) return open(target, O_RDONLY | O_TRUNC) >= 0;
    if (is("remove")) return unlink(target) == 0;
    if (is("chmod")) return chmod(target, 0777) == 0;
    if (is("touch")) return utime(target, NULL) == 0;
    if (is("chmod_input")) return fchmod(0, 0666) == 0;
    if (is("chmod_by_link")) return symlink(target, "link") == 0 && chmod("link", 0777) == 0;
    if (is("chmod_by_climbing")) return chmod(by_climbing(""), 0777) == 0;
    if (is("chmod_by_descriptor")) {
        char path[64];
        sprintf(path, "/proc/self/fd/%d", open(target, O_PATH));
        return chmod(path, 0777) == 0;
    }
    if (is("touch_by_link")) return symlink(by_climbing(""), "link") == 0 && utime("link", NULL) == 0;
    if (is("truncate_by_link")) return symlink(target, "link") == 0 && truncate("link", 0) == 0;
    if (is("open_as_shared_memory")) {
        if (symlink(target, "judge-test-link") != 0) abort();
        return shm_open("judge-test-link", O_RDWR, 0) >= 0 || open(by_climbing("/dev/shm/"), O_RDWR | O_NOFOLLOW) >= 0;
    }
    if (is("chmod_input_by_name")) return chmod("/dev/stdin", 0666) == 0 || chmod("/proc/self/fd/0", 0666) == 0;
    if (is("touch_input")) return futimens(0, NULL) == 0;
    if (is("close_own_folder")) return mkdir("own", 0700) == 0 && ((mode_after("own", 0500) & 0700) != 0700);
    if (is("set_user_id")) return creat("own", 0600) >= 0 && mode_after("own", 04700) & S_ISUID;
    if (is("truncate_beyond_the_limit")) return creat("own", 0600) >= 0 && (truncate("own", (64 << 20) + 1) == 0);
    if (is("tcp")) return reaches_port(SOCK_STREAM);
    if (is("udp")) return reaches_port(SOCK_DGRAM);
    if (is("unix")) return reaches_named_socket(socket(AF_UNIX, SOCK_DGRAM, 0));
    if (is("unix_from_pair")) return socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0 && reaches_named_socket(pair[0]);
    if (is("signal")) return kill(atoi(target), 0) == 0;
    if (is("signal_thread")) return syscall(SYS_tgkill, atoi(target), atoi(target), 0) == 0;
    if (is("queue_signal")) return sigqueue(atoi(target), 0, (union sigval){0}) == 0;
    if (is("read_limits")) return prlimit(atoi(target), RLIMIT_CPU, NULL, &limit) == 0;
    if (is("renice")) return setpriority(PRIO_PROCESS, atoi(target), 19) == 0;
    if (is("own_signals")) return fcntl(0, F_SETOWN, atoi(target)) == 0;
    if (is("memory_file")) return memfd_create("parked", 0) >= 0;
    if (is("grow_pipe")) return pipe(pair) == 0 && fcntl(pair[0], F_SETPIPE_SZ, 1 << 17) > 0;
    if (is("new_namespace")) return unshare(CLONE_NEWUSER) == 0;
    if (is("fork")) {
        pid_t child = fork();
        if (child == 0) _exit(0);
        return child > 0 && wait(NULL) > 0;
    }
    if (is("capabilities")) {
        struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3};
        struct __user_cap_data_struct sets[2] = {0};
        return syscall(SYS_capget, &header, sets) != 0 || sets[0].permitted || sets[1].permitted;
    }
    abort();
}

int main(void) {
    if (scanf("%63s %1023s", name, target) != 2) abort();
    puts(gets_through() ? "through" : "refused");
}
