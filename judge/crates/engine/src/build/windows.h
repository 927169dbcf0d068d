/* Stand-ins for what Visual Studio and Dev-C++ add to the C library. windows.rs is the other side. */
#ifndef JUDGE_WINDOWS_H
#define JUDGE_WINDOWS_H
#warning this build uses stand-ins for Windows

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define __int8 char
#define __int16 short
#define __int32 int
#define __int64 long long
#define _int64 long long
#define errno_t int
#define TCHAR char
#define _TCHAR char
#define _tmain main
#define CP_UTF8 65001
#define _countof(array) (sizeof(array) / sizeof(*(array)))

#define printf_s printf
#define fprintf_s fprintf
#define strtok_s strtok_r
#define _strdup strdup
#define stricmp strcasecmp
#define _stricmp strcasecmp
#define strnicmp strncasecmp
#define _strnicmp strncasecmp

/* There is no console: nothing is cleared or waited for, and keys come from standard input. */
static inline void clrscr(void) {}
static inline void Sleep(unsigned long milliseconds) { (void)milliseconds; }
static inline int SetConsoleCP(unsigned page) { return page != 0; }
static inline int SetConsoleOutputCP(unsigned page) { return page != 0; }
static inline int getch(void) { return getchar(); }
static inline int _getch(void) { return getchar(); }
static inline int getche(void) { return getchar(); }
static inline int _getche(void) { return getchar(); }

/* The `_s` forms of `scanf` take a size after each pointer for `%c`, `%s` and `%[`. */
static inline int judge_scan(FILE *file, const char *text, const char *format, ...) {
    void *to[32] = {0};
    const char *at = format;
    size_t count = 0;
    va_list arguments;
    va_start(arguments, format);
    while ((at = strchr(at, '%')) != NULL) {
        int is_stored = at[1] != '*' && at[1] != '%';
        char kind;
        at += 1 + strspn(at + 1, "*0123456789hlLjzt");
        kind = *at;
        if (kind == '[') {
            at += at[1] == '^';
            at = at[1] ? strchr(at + 2, ']') : NULL;
        }
        if (!kind || !at) break;
        at++;
        if (!is_stored) continue;
        if (count == _countof(to)) abort();
        to[count++] = va_arg(arguments, void *);
        if (strchr("cs[", kind)) (void)va_arg(arguments, unsigned);
    }
    va_end(arguments);
#define JUDGE_8(n) to[n], to[n + 1], to[n + 2], to[n + 3], to[n + 4], to[n + 5], to[n + 6], to[n + 7]
    return file ? fscanf(file, format, JUDGE_8(0), JUDGE_8(8), JUDGE_8(16), JUDGE_8(24))
                : sscanf(text, format, JUDGE_8(0), JUDGE_8(8), JUDGE_8(16), JUDGE_8(24));
}
#define scanf_s(...) judge_scan(stdin, NULL, __VA_ARGS__)
#define fscanf_s(file, ...) judge_scan(file, NULL, __VA_ARGS__)
#define sscanf_s(text, ...) judge_scan(NULL, text, __VA_ARGS__)

static inline char *gets_s(char *line, size_t size) {
    char *end;
    if (!fgets(line, (int)size, stdin)) return NULL;
    end = strchr(line, '\n');
    if (end) {
        *end = 0;
    } else {
        /* A line that just fits leaves its end unread. */
        int next = getchar();
        if (next != '\n' && next != EOF) ungetc(next, stdin);
    }
    return line;
}

/* As on Windows, a buffer that is too small ends the program. */
static inline int strcpy_s(char *to, size_t size, const char *from) {
    if (strlen(from) >= size) abort();
    memmove(to, from, strlen(from) + 1);
    return 0;
}

static inline int strcat_s(char *to, size_t size, const char *from) {
    return strcpy_s(to + strlen(to), size - strlen(to), from);
}

static inline int sprintf_s(char *to, size_t size, const char *format, ...) {
    int length;
    va_list arguments;
    va_start(arguments, format);
    length = vsnprintf(to, size, format, arguments);
    va_end(arguments);
    if ((size_t)length >= size) abort();
    return length;
}

static inline int fopen_s(FILE **file, const char *name, const char *mode) {
    *file = fopen(name, mode);
    return *file ? 0 : errno;
}

/* In C++ an array's size may be left out. */
#ifdef __cplusplus
template <size_t N> char *gets_s(char (&line)[N]) { return gets_s(line, N); }
template <size_t N> int strcpy_s(char (&to)[N], const char *from) { return strcpy_s(to, N, from); }
template <size_t N> int strcat_s(char (&to)[N], const char *from) { return strcat_s(to, N, from); }
template <size_t N, class... Values> int sprintf_s(char (&to)[N], const char *format, Values... values) {
    return sprintf_s(&to[0], N, format, values...);
}
#endif

#endif
