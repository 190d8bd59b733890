/*
 * The fast lane: execs the real tool if a command is certainly not watched, and returns on any doubt. It decides nothing.
 * scripts/prelude.ts defines the lists of git's words, and fast-lane.ts writes a table of answers for each tool.
 *
 * prelude.c and launcher.c include this file and define the functions that it declares. The prelude has no libc and no
 * writable memory but the stack, so this file uses neither.
 */
typedef unsigned long u64;
typedef unsigned int u32;
typedef unsigned short u16;

enum { PATH_BYTES = 4096, NAME_BYTES = 255, DIGEST_DIGITS = 16, CONFIG_BYTES = 65536, MAX_DEPTH = 24 };
enum { FILE_TYPE = 0170000, DIRECTORY = 0040000 };

/* Times are in nanoseconds. */
struct status { u64 mode, inode, size, modified, changed; };

/* Gives the number of bytes read, which is 0 after any error. */
static u64 read_file(const char *path, char *into, u64 limit);
/* False if there is no such file. */
static int read_status(const char *path, int follow_link, struct status *into);
/* A pid of 0 stands for this process. Gives -1 if the parent cannot be told. */
static long parent_of(long pid);
/* Leaves the note that os/exec-note.ts describes, and gives true, unless this process already has one. */
static int leave_first_note(void);
static void execute(const char *program, char **argv, char **environment);

/* Text. */

static u64 length(const char *text) {
  u64 n = 0;
  while (text[n]) n++;
  return n;
}

/* Gives the end of the copy. */
static char *copy(char *to, const char *text) {
  while ((*to = *text++)) to++;
  return to;
}

static char *copy_number(char *to, u64 number) {
  if (number > 9) to = copy_number(to, number / 10);
  *to++ = '0' + number % 10;
  *to = 0;
  return to;
}

/* What follows `start` in `text`, or null if it starts otherwise. */
static const char *after(const char *text, const char *start) {
  while (*start) if (*start++ != *text++) return 0;
  return text;
}

static int equal(const char *one, const char *other) {
  const char *rest = after(one, other);
  return rest && !*rest;
}

/* A list is words that each end in a NUL. One that ends in `=` stands for itself with any value. */
static int listed(const char *list, const char *word) {
  for (; *list; list += length(list) + 1) {
    const char *rest = after(word, list);
    if (rest && (!*rest || rest[-1] == '=')) return 1;
  }
  return 0;
}

static char *name_in(char *path) {
  char *name = path;
  while (*path) if (*path++ == '/') name = path;
  return name;
}

static int contains(const char *text, const char *part) {
  for (; *text; text++) if (after(text, part)) return 1;
  return 0;
}

/* The command line. */

struct command {
  const char *tool;
  /* Set if git's command is no built-in. Then only an entry that lists this word has the answer. */
  const char *alias;
  int may_start_commands;
};

/* False if the words are not known to be harmless. */
static int read_git_words(char **word, struct command *command) {
  char **first = word;
  for (; *word; word++) {
    if (listed(INERT_WORDS, *word)) return 1;
    if (**word != '-') break;
    if (listed(OPTIONS_BEFORE_A_VALUE, *word) ? !*++word : !listed(OTHER_OPTIONS, *word)) return 0;
  }
  if (!*word) return 0;
  if (!listed(OTHER_COMMANDS, *word)) command->alias = *word;
  /* An option may choose another repository or define the alias anew. */
  if (command->alias && word != first) return 0;
  command->may_start_commands = 1;
  while (*++word) if (listed(DOUBTFUL_ARGUMENTS, *word)) return 0;
  return 1;
}

/*
 * Aliases. A shell alias can start git by its path, past every shim, so only the engine may pass one. The table answers
 * for the user's own config. These functions answer for the repository's, by looking for the `!` of any shell alias.
 */

/* Reads a whole file as text. False if it is missing, empty or too long. */
static int read_text(const char *path, char *into, u64 limit) {
  u64 size = read_file(path, into, limit);
  if (size == limit) return 0;
  into[size] = 0;
  return size > 0;
}

static int is_plain_config(const char *path) {
  char text[CONFIG_BYTES];
  if (!read_text(path, text, sizeof text)) return 0;
  for (char *each = text; *each; each++) if (*each >= 'A' && *each <= 'Z') *each += 'a' - 'A';
  return !contains(text, "!") && !contains(text, "[include") && !contains(text, "worktreeconfig");
}

/* `path` is a `.git` file, and its directory ends at `name`. It leads to a submodule's or a worktree's git directory. */
static int links_to_plain_config(char *path, char *name) {
  char text[PATH_BYTES / 2];
  struct status unused;
  const char *target = read_text(path, text, sizeof text) ? after(text, "gitdir: ") : 0;
  if (!target) return 0;
  char *end = copy(*target == '/' ? path : name, target);
  if (end[-1] == '\n') end--;
  copy(end, "/commondir");
  if (read_status(path, 1, &unused)) {
    if (!read_text(path, text, sizeof text) || !equal(text, "../..\n")) return 0;
    end = copy(end, "/../..");
  }
  copy(end, "/config");
  return is_plain_config(path);
}

/* False outside a working tree too, since that may be a bare repository. */
static int repository_has_no_shell_alias(char **environment) {
  for (; *environment; environment++) {
    if (after(*environment, "GIT_DIR=") || after(*environment, "GIT_COMMON_DIR=")) return 0;
    if (after(*environment, "GIT_CONFIG_") && (contains(*environment, "!") || contains(*environment, "nclude"))) return 0;
  }
  char path[PATH_BYTES], *name = path;
  struct status status;
  for (int depth = 0; depth < MAX_DEPTH; depth++, name = copy(name, "../")) {
    char *end = copy(name, ".git");
    if (read_status(path, 1, &status)) {
      if ((status.mode & FILE_TYPE) != DIRECTORY) return links_to_plain_config(path, name);
      copy(end, "/config");
      return is_plain_config(path);
    }
    copy(name, "HEAD");
    if (read_status(path, 1, &status)) return 0;
  }
  return 0;
}

/* The table. os/prelude-table.ts describes its format, and observes the same facts in the same way. */

struct entry {
  const char *tool;
  char **environment;
  const char *rest_of_path;
  u64 digest;
  /* Whether every line so far is still true. */
  int holds;
  int lists_alias, wants_note;
  char *setting;
};

static void mix(struct entry *entry, const void *bytes, u64 count) {
  for (u64 i = 0; i < count; i++) entry->digest = (entry->digest ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
}

static void mix_status(struct entry *entry, const char *path, int follow_link, int with_change_time) {
  struct status status;
  if (read_status(path, follow_link, &status)) mix(entry, &status, sizeof(u64) * (4 + with_change_time));
  else mix(entry, "", 1);
}

/* The value, or null. Programs disagree on a variable that is there twice. */
static const char *variable(struct entry *entry, const char *name) {
  const char *value = 0;
  for (char **each = entry->environment; *each; each++) {
    const char *rest = after(*each, name);
    if (!rest || *rest != '=') continue;
    if (value) entry->holds = 0;
    value = rest + 1;
  }
  return value;
}

/* Puts `<directory>/<tool>` in `path` for the next directory of PATH. False after the last. */
static int next_place(struct entry *entry, char *path) {
  const char *from = entry->rest_of_path;
  if (!from) return 0;
  u64 n = 0;
  for (; *from && *from != ':'; from++) {
    if (n == PATH_BYTES) return entry->holds = 0;
    path[n++] = *from;
  }
  entry->rest_of_path = *from ? from + 1 : 0;
  if (n == 0) path[n++] = '.';
  copy(copy(path + n, "/"), entry->tool);
  return 1;
}

/* Adds to the digest what a line of this kind stands for now. */
static void observe(struct entry *entry, char kind, const char *subject) {
  char buffer[TEXT_BYTES];
  struct status unused;
  const char *seen = 0;
  if (kind == 'V') seen = variable(entry, subject);
  while (kind == 'P' && !seen && next_place(entry, buffer)) if (read_status(buffer, 1, &unused)) seen = buffer;
  if (seen) mix(entry, seen, length(seen) + 1);
  if (kind == 'C') mix_status(entry, subject, 0, 1);
  if (kind == 'C' || kind == 'S') mix_status(entry, subject, 1, kind == 'C');
  if (kind == 'T') mix(entry, buffer, read_file(subject, buffer, sizeof buffer));
}

static int digest_matches(const struct entry *entry, const char *line) {
  for (int i = 0; i < DIGEST_DIGITS; i++)
    if (line[i] != "0123456789abcdef"[entry->digest >> (60 - 4 * i) & 15]) return 0;
  return 1;
}

#ifdef __linux__
static long parent_of(long pid) {
  char path[48], text[128], *end = copy(path, "/proc/");
  copy(pid ? copy_number(end, pid) : copy(end, "self"), "/stat");
  /* The text starts with `pid (name) state parent`, and the name may hold parentheses. */
  u64 size = read_file(path, text, sizeof text), at = size;
  while (at > 0 && text[at - 1] != ')') at--;
  if (at == 0) return -1;
  long parent = 0;
  for (at += 3; at < size && text[at] != ' '; at++) parent = parent * 10 + text[at] - '0';
  return parent;
}
#endif

/*
 * Whether no ancestor has a file named after its pid in `directory`. A very long chain of ancestors gives false too:
 * it may be a script that keeps finding this shim again, and only the engine can end that loop.
 */
static int has_no_ancestor_in(const char *directory) {
  char path[PATH_BYTES + 32];
  struct status unused;
  if (length(directory) > PATH_BYTES) return 0;
  char *name = copy(copy(path, directory), "/");
  long pid = parent_of(0);
  for (int depth = 0; pid > 0 && depth < MAX_ANCESTORS; depth++) {
    copy_number(name, pid);
    if (read_status(path, 1, &unused)) return 0;
    pid = pid == 1 ? 0 : parent_of(pid);
  }
  return pid == 0;
}

/* Returns only if the program could not be started. */
static void become(char *program, char **argv, char **environment, char *setting) {
  u64 count = 0, kept = 0;
  while (environment[count]) count++;
  char *changed[count + 2], *called = argv[0];
  for (; kept < count; kept++) {
    changed[kept] = environment[kept];
    if (setting && after(environment[kept], "GIT_EXEC_PATH=")) changed[kept] = setting, setting = 0;
  }
  changed[kept] = setting;
  changed[kept + 1] = 0;
  if (name_in(called) != called) argv[0] = program;
  execute(program, argv, changed);
  argv[0] = called;
}

/* The digest starts with the tool's name, because on a disk that ignores case `GIT` opens git's table. */
static void start_entry(struct entry *entry) {
  entry->digest = 0xcbf29ce484222325;
  entry->holds = 1;
  entry->lists_alias = entry->wants_note = 0;
  entry->setting = 0;
  mix(entry, entry->tool, length(entry->tool) + 1);
  entry->rest_of_path = variable(entry, "PATH");
  if (!entry->rest_of_path) entry->holds = 0;
}

/* `binary` is the path of the installed tollgate, of at most PATH_BYTES. The tables lie beside it. */
static void pass_through(const char *binary, char **argv, char **environment) {
  if (!argv[0]) return;
  struct command command = {name_in(argv[0]), 0, 0};
  if (length(command.tool) > NAME_BYTES) return;
  if (equal(command.tool, "git") && !read_git_words(argv + 1, &command)) return;

  char table[TABLE_BYTES + 1];
  copy(table, binary);
  copy(copy(name_in(table), TABLES_NAME "/"), command.tool);
  char *end = table + read_file(table, table, TABLE_BYTES);
  *end = 0;

  struct entry entry;
  entry.tool = command.tool;
  entry.environment = environment;
  entry.holds = 0;
  for (char *line = table; line < end; line += length(line) + 1) {
    if (!*line) {
      start_entry(&entry);
      continue;
    }
    if (length(line) <= DIGEST_DIGITS) entry.holds = 0;
    if (!entry.holds) continue;
    char kind = line[DIGEST_DIGITS], *subject = line + DIGEST_DIGITS + 1;
    mix(&entry, line + DIGEST_DIGITS, length(line + DIGEST_DIGITS));
    observe(&entry, kind, subject);
    entry.holds &= digest_matches(&entry, line);
    if (!entry.holds) continue;

    if (kind == 'R') entry.holds = has_no_ancestor_in(subject);
    if (kind == 'A' && command.alias && equal(subject, command.alias)) entry.lists_alias = 1;
    if (kind == 'N') entry.wants_note = 1;
    if (kind == 'E' && command.may_start_commands) entry.setting = subject;
    if (kind != 'X' || (command.alias && !entry.lists_alias)) continue;
    if (command.alias && !repository_has_no_shell_alias(environment)) return;
    if (!entry.wants_note || leave_first_note()) become(subject, argv, environment, entry.setting);
    return;
  }
}
