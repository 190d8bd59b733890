/*
 * The prelude, or with AS_LAUNCHER the launcher, made to run under the sanitizers. A case on stdin is its arguments, its
 * variables, its own path and the table. For each it prints the exec that would have followed, or `engine`.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { TABLE_FD = 1000000 };
static char *binary, *table_bytes;
static size_t table_size;
static int has_become;

static size_t number(void) {
  unsigned value;
  if (fread(&value, 4, 1, stdin) != 1) exit(0);
  return value;
}

/* Each in a block of its exact size, so that a step past the end is caught. */
static char *text(size_t *size) {
  char *bytes = calloc((*size = number()) + 1, 1);
  if (fread(bytes, 1, *size, stdin) != *size) exit(1);
  return bytes;
}

static char **texts(void) {
  size_t count = number(), size;
  char **all = calloc(count + 1, sizeof *all);
  for (size_t i = 0; i < count; i++) all[i] = text(&size);
  return all;
}

static long fill(long into, size_t room, const char *bytes, size_t size) {
  memcpy((char *)into, bytes, size = size < room ? size : room);
  return size;
}

static int is_table(const char *path) { return strstr(path, TABLES_NAME "/") != NULL; }

static int report_exec(const char *program, char **environment) {
  printf("%s", program);
  for (; *environment; environment++) if (!strncmp(*environment, "GIT_EXEC_PATH=", 14)) printf(" %s", *environment);
  return has_become = 1;
}

#ifdef AS_LAUNCHER
/* realpath gives no path of PATH_MAX bytes or more. */
#define realpath(path, into) ((void)(path), *binary && strlen(binary) < 4096 ? strcpy(into, binary) : NULL)
#define open(path, flags) (is_table(path) ? TABLE_FD : open(path, flags))
#define pread(fd, into, room, at) (fd == TABLE_FD ? fill((long)into, room, table_bytes, table_size) : pread(fd, into, room, at))
#define execve(program, argv, environment) (void)(argv && !strstr(program, "tollgate") && report_exec(program, environment))
#define perror(text) (void)0
#define fputs(text, stream) (void)0
#define main launcher_main
#include "../../src/shim/launcher.c"
#undef main

static void try_fast_lane(char **argv, char **environment) { launcher_main(argv[0] != NULL, argv, environment); }
#else
#define WITHOUT_START
#include "../../src/shim/prelude.c"

/* The sanitizer does not see what the kernel touches, so each buffer is touched here first. */
long system_call(long a, long b, long c, long d, long e, long f, long call) {
  if (call == READLINK) return fill(c, d, binary, strlen(binary));
  if (call == OPEN && is_table((char *)b)) return TABLE_FD;
  if (call == PREAD) memset((char *)b, 'x', c);
  if (call == PREAD && a == TABLE_FD) return fill(b, c, table_bytes, table_size);
  if (call == STATX) memset((char *)e, (int)strlen((char *)b), 256);
  if (call == EXECVE) return report_exec((char *)a, (char **)c);
  long result = syscall(call, a, b, c, d, e, f);
  return result < 0 ? -errno : result;
}
#endif

int main(void) {
  for (size_t size;; has_become = 0) {
    char **argv = texts(), **environment = texts();
    binary = text(&size);
    table_bytes = text(&table_size);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){0}, NULL);
    try_fast_lane(argv, environment);
    printf("%s%c", has_become ? "" : "engine", 0);
  }
}
