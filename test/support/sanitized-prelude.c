/*
 * The prelude's look-up as an ordinary program, for the sanitizers. A case on stdin is its arguments, its variables, the
 * binary's path and the table. For each it prints the exec that would have followed, or `engine`.
 */
#define WITHOUT_START
#include "../../src/shim/prelude.c"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TABLE_FD = 1000000 };
static char *binary, *table_bytes;
static size_t table_size;
static int has_become;

static size_t number(void) {
  u32 value;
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

/* The sanitizer does not see what the kernel touches, so each buffer is touched here first. */
long system_call(long a, long b, long c, long d, long e, long f, long call) {
  if (call == READLINK) return fill(c, d, binary, strlen(binary));
  if (call == OPEN && !strcmp(name_in((char *)b), TABLE_NAME)) return TABLE_FD;
  if (call == PREAD) memset((char *)b, 'x', c);
  if (call == PREAD && a == TABLE_FD) return fill(b, c, table_bytes, table_size);
  if (call == STATX) memset((char *)e, (int)strlen((char *)b), 256);
  if (call == EXECVE) {
    printf("%s", (char *)a);
    for (char **each = (char **)c; *each; each++) if (strstr(*each, "GIT_EXEC_PATH=") == *each) printf(" %s", *each);
    return has_become = 1;
  }
  long result = syscall(call, a, b, c, d, e, f);
  return result < 0 ? -errno : result;
}

int main(void) {
  for (size_t size;; has_become = 0) {
    char **argv = texts(), **environment = texts();
    binary = text(&size);
    table_bytes = text(&table_size);
    pass_through(argv, environment);
    printf("%s%c", has_become ? "" : "engine", 0);
  }
}
