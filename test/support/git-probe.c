/* Stands in for a compiled git at <prefix>/bin/git, and prints all about its process that a shim could have changed. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

int main(int argc, char **argv, char **environment) {
  char self[4096] = "";
  if (readlink("/proc/self/exe", self, sizeof self - 1) < 0) return 1;
  if (argc == 2 && !strcmp(argv[1], "--exec-path") && strstr(self, "/bin/git"))
    return printf("%.*s/libexec/git-core\n", (int)(strlen(self) - strlen("/bin/git")), self) < 0;
  if (argc > 2 && !strcmp(argv[1], "config")) return 1;

  /* Only the engine leaves this note. */
  struct itimerval timer;
  getitimer(ITIMER_VIRTUAL, &timer);
  printf("timer: %s\nprogram: %s\n", timer.it_interval.tv_sec ? "set" : "unset", self);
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
