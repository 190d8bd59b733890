/* The least that a shim can do: exec the first git on PATH that is not in the first directory. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
  char path[4096], *directories = strdup(getenv("PATH"));
  strtok(directories, ":");
  for (char *directory; argc && (directory = strtok(NULL, ":"));) {
    snprintf(path, sizeof path, "%s/git", directory);
    if (!access(path, X_OK)) execv(path, argv);
  }
  return 127;
}
