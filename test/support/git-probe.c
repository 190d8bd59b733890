/* Stands in for a compiled tool, such as git at <prefix>/bin/git, and prints all that a shim could have changed. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

int main(int argc, char **argv, char **environment) {
  char self[4096] = "";
  if (readlink("/proc/self/exe", self, sizeof self - 1) < 0) return 1;
  if (argc == 2 && !strcmp(argv[1], "--exec-path") && strstr(self, "/bin/git"))
    return printf("%.*s/libexec/git-core\n", (int)(strlen(self) - strlen("/bin/git")), self) < 0;
  /* It has one alias, `st`, and like git it fails to run an alias where it can start no child. */
  if (argc > 2 && !strcmp(argv[1], "config") && !strcmp(argv[2], "--list")) return printf("alias.st\nstatus%c", 0) < 0;
  if (argc > 2 && (!strcmp(argv[1], "config") || !strcmp(argv[2], "alias.tollgate-probe=version"))) return 1;

  /* Acts as a wrapper that finds the shim again, once. */
  char *again = getenv("PROBE_EXECS");
  if (again && !unsetenv("PROBE_EXECS")) return execv(again, argv);

  /* The engine leaves a note with a count. The fast lane leaves none, or one without a count. */
  struct itimerval timer;
  getitimer(ITIMER_VIRTUAL, &timer);
  printf("timer: %s\nprogram: %s\n", timer.it_interval.tv_usec ? "set" : timer.it_interval.tv_sec ? "bare" : "unset", self);
  for (; *argv; argv++) printf("argument: %s\n", *argv);
  for (; *environment; environment++) if (strncmp(*environment, "_=", 2)) printf("variable: %s\n", *environment);
  for (int fd = 0; fd < 256; fd++) if (fcntl(fd, F_GETFD) >= 0) printf("descriptor: %d\n", fd);
  sigset_t blocked;
  sigprocmask(SIG_BLOCK, NULL, &blocked);
  for (int number = 1; number < 32; number++) {
    struct sigaction action;
    if (!sigaction(number, NULL, &action) && action.sa_handler == SIG_IGN) printf("ignored: %d\n", number);
    if (sigismember(&blocked, number)) printf("blocked: %d\n", number);
  }
  struct rlimit files;
  getrlimit(RLIMIT_NOFILE, &files);
  printf("open files: %lu\n", (unsigned long)files.rlim_cur);
  return 0;
}
