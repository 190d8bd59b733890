/* The least that a shim can do: exec the first program of its name on PATH that is not in the first directory. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
  char path[4096], *directories = strdup(getenv("PATH"));
  const char *slash = strrchr(argv[0], '/'), *name = slash ? slash + 1 : argv[0];
  strtok(directories, ":");
  for (char *directory; argc && (directory = strtok(NULL, ":"));) {
    snprintf(path, sizeof path, "%s/%s", directory, name);
    if (!access(path, X_OK)) execv(path, argv);
  }
  return 127;
}
