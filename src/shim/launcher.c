/*
 * The fast lane as an ordinary program, for macOS, where no code can run ahead of Bun in tollgate's own file. `install`
 * writes it to bin/.launcher/tollgate and links the shims to it. Whatever it does not pass, it hands to bin/tollgate.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "look-up.c"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#include <sys/sysctl.h>
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec

static char *own_path(char *into) {
  char called[PATH_BYTES];
  u32 size = sizeof called;
  return _NSGetExecutablePath(called, &size) ? 0 : realpath(called, into);
}

static long parent_of(long pid) {
  int name[] = {CTL_KERN, KERN_PROC, KERN_PROC_PID, pid ? (int)pid : getpid()};
  struct kinfo_proc process;
  size_t size = sizeof process;
  return sysctl(name, 4, &process, &size, 0, 0) || size == 0 ? -1 : process.kp_eproc.e_ppid;
}
#else
#include <sys/auxv.h>

static char *own_path(char *into) { return realpath((char *)getauxval(AT_EXECFN), into); }
#endif

enum { CANNOT_EXECUTE = 126 };

static u64 read_file(const char *path, char *into, u64 limit) {
  int fd = open(path, O_RDONLY | O_NONBLOCK);
  if (fd < 0) return 0;
  ssize_t got = pread(fd, into, limit, 0);
  close(fd);
  return got < 0 ? 0 : got;
}

static u64 nanoseconds(struct timespec time) { return time.tv_sec * 1000000000ul + time.tv_nsec; }

static int read_status(const char *path, int follow_link, struct status *into) {
  struct stat s;
  if (follow_link ? stat(path, &s) : lstat(path, &s)) return 0;
  *into = (struct status){s.st_mode, s.st_ino, s.st_size, nanoseconds(s.st_mtim), nanoseconds(s.st_ctim)};
  return 1;
}

static int leave_first_note(void) {
  struct itimerval timer;
  if (getitimer(ITIMER_VIRTUAL, &timer) || timerisset(&timer.it_interval) || timerisset(&timer.it_value)) return 0;
  timer.it_interval.tv_sec = FAST_LANE_NOTE;
  return !setitimer(ITIMER_VIRTUAL, &timer, 0);
}

static void execute(const char *program, char **argv, char **environment) { execve(program, argv, environment); }

/* Turns `<bin>/.launcher/tollgate` into `<bin>/tollgate`. */
static void find_binary(char *path) {
  char *name = name_in(path);
  if (name > path) name[-1] = 0;
  copy(name_in(path), "tollgate");
}

int main(int argc, char **argv, char **environment) {
  char binary[PATH_BYTES + sizeof "tollgate"];
  if (argc > 0 && own_path(binary)) {
    find_binary(binary);
    pass_through(binary, argv, environment);
    execute(binary, argv, environment);
  }
  perror("tollgate: the program behind this shim could not be started");
  fputs("Run `install` with the tollgate that you downloaded, or take its bin directory off PATH.\n", stderr);
  return CANNOT_EXECUTE;
}
