/* Loaded into a C or C++ program, to note its stack after every 10 ms of CPU time.
   It makes its own system calls, since a program may have a global called `write` or `open`. */
#define _GNU_SOURCE
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

/* The handler and the kernel's trampoline lie above the frame that was interrupted. */
enum { OWN_FRAMES = 2, MOST_FRAMES = 64, LONGEST_LINE = 20, INTERVAL_MICROSECONDS = 10000 };

static int samples;
/* Where the program's own file is loaded. */
static uintptr_t base, end;

static int find_program(struct dl_phdr_info *module, size_t size, void *unused) {
    (void)size, (void)unused;
    base = module->dlpi_addr;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X)
            end = base + segment->p_vaddr + segment->p_memsz;
    }
    return 1; /* The program comes first. */
}

static char *put_frame(char *to, uintptr_t address) {
    if (address < base || address >= end) return stpcpy(to, "library\n");
    to = stpcpy(to, "0x");
    for (int shift = 8 * sizeof address - 4; shift >= 0; shift -= 4)
        *to++ = "0123456789abcdef"[(address - base) >> shift & 15];
    return stpcpy(to, "\n");
}

static void take_sample(int number) {
    void *frames[MOST_FRAMES];
    char text[MOST_FRAMES * LONGEST_LINE], *to = stpcpy(text, "Stack\n");
    int error = errno, depth = backtrace(frames, MOST_FRAMES);
    (void)number;
    /* A return address lies just after its call, and so may belong to the next line. */
    for (int i = OWN_FRAMES; i < depth; i++) to = put_frame(to, (uintptr_t)frames[i] - (i > OWN_FRAMES));
    syscall(SYS_write, samples, text, to - text);
    errno = error;
}

/* A shell may be what starts the program. */
static int is_sampled_program(void) {
    const char *path = getenv("JUDGE_SAMPLED_PROGRAM");
    struct stat sampled, own;
    return path && !stat(path, &sampled) && !stat((const char *)getauxval(AT_EXECFN), &own) &&
           sampled.st_dev == own.st_dev && sampled.st_ino == own.st_ino;
}

__attribute__((constructor)) static void start_sampling(void) {
    struct sigaction action = {.sa_handler = take_sample, .sa_flags = SA_RESTART};
    struct itimerval timer = {{0, INTERVAL_MICROSECONDS}, {0, INTERVAL_MICROSECONDS}};
    void *frame;
    if (!is_sampled_program()) return;
    samples = syscall(SYS_openat, AT_FDCWD, getenv("JUDGE_SAMPLES"), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    dl_iterate_phdr(find_program, NULL);
    /* The first call loads the unwinder, which a signal handler must not do. */
    backtrace(&frame, 1);
    sigaction(SIGPROF, &action, NULL);
    setitimer(ITIMER_PROF, &timer, NULL);
}
