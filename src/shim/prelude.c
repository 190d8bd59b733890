/*
 * The first code that runs on Linux. It execs the real git if a command is certainly not watched, and otherwise starts
 * Bun. It decides nothing: scripts/prelude.ts defines the lists of words, and fast-lane.ts writes the table of answers.
 * There is no libc yet, and no writable memory but the stack.
 */
typedef unsigned long u64;
typedef unsigned int u32;
typedef unsigned short u16;

#ifdef __x86_64__
enum { OPEN = 257, CLOSE = 3, PREAD = 17, WRITE = 1, READLINK = 267, STATX = 332, MMAP = 9, EXECVE = 59, EXIT = 231 };
#else
enum { OPEN = 56, CLOSE = 57, PREAD = 67, WRITE = 64, READLINK = 78, STATX = 291, MMAP = 222, EXECVE = 221, EXIT = 94 };
#endif
enum { CWD = -100, NO_FOLLOW = 0x100, BASIC_STATS = 0x7ff, READ_WITHOUT_WAITING = 04000, PATH_BYTES = 4096 };

long system_call(long a, long b, long c, long d, long e, long f, long number);
#define CALL(number, ...) CALL6(number, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define CALL6(n, a, b, c, d, e, f, ...) system_call((long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f), n)

static u64 length(const char *text) {
  u64 n = 0;
  while (text[n]) n++;
  return n;
}

static void copy(char *to, const char *text) {
  while ((*to++ = *text++)) continue;
}

/* What follows `start` in `text`, or null if it starts otherwise. */
static const char *after(const char *text, const char *start) {
  while (*start) if (*start++ != *text++) return 0;
  return text;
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

/* Gives the number of bytes read, which is 0 after any error. */
static u64 read_file(const char *path, char *into, u64 limit) {
  long fd = CALL(OPEN, CWD, path, READ_WITHOUT_WAITING);
  if (fd < 0) return 0;
  long got = CALL(PREAD, fd, into, limit);
  CALL(CLOSE, fd);
  return got < 0 ? 0 : got;
}

/* The command line. */

enum verdict { DOUBT, RUNS_NOTHING_ELSE, MAY_START_COMMANDS };

static enum verdict look_up_words(char **word) {
  for (; *word; word++) {
    if (listed(INERT_WORDS, *word)) return RUNS_NOTHING_ELSE;
    if (listed(OTHER_COMMANDS, *word)) {
      while (*++word) if (listed(DOUBTFUL_ARGUMENTS, *word)) return DOUBT;
      return MAY_START_COMMANDS;
    }
    if (listed(OPTIONS_BEFORE_A_VALUE, *word) ? !*++word : !listed(OTHER_OPTIONS, *word)) break;
  }
  return DOUBT;
}

/* The table. os/prelude-table.ts describes its format, and observes the same facts in the same way. */

struct time { u64 seconds; u32 nanoseconds, unused; };
struct statx { u16 head[14], mode; u64 inode, size, more[6]; struct time changed, modified; u64 tail[16]; };
struct entry { u64 digest; int holds; char **environment; const char *rest_of_path; };

static void mix(struct entry *entry, const void *bytes, u64 count) {
  for (u64 i = 0; i < count; i++) entry->digest = (entry->digest ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
}

static u64 nanoseconds(struct time time) { return time.seconds * 1000000000 + time.nanoseconds; }

static void mix_status(struct entry *entry, const char *path, int flags, int with_change_time) {
  struct statx s;
  long error = CALL(STATX, CWD, path, flags, BASIC_STATS, &s);
  if (error) return mix(entry, &error, sizeof error);
  u64 numbers[] = {s.mode, s.inode, s.size, nanoseconds(s.modified), nanoseconds(s.changed)};
  mix(entry, numbers, sizeof *numbers * (4 + with_change_time));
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

/* Puts `<directory>/git` in `path` for the next directory of PATH. False after the last. */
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
  copy(path + n, "/git");
  return 1;
}

/* Adds to the digest what a line of this kind stands for now. */
static void observe(struct entry *entry, char kind, const char *subject) {
  char buffer[TEXT_BYTES];
  struct statx unused;
  const char *seen = 0;
  if (kind == 'V') seen = variable(entry, subject);
  while (kind == 'P' && !seen && next_place(entry, buffer)) if (!CALL(STATX, CWD, buffer, 0, 0, &unused)) seen = buffer;
  if (seen) mix(entry, seen, length(seen) + 1);
  if (kind == 'C') mix_status(entry, subject, NO_FOLLOW, 1);
  if (kind == 'C' || kind == 'S') mix_status(entry, subject, 0, kind == 'C');
  if (kind == 'T') mix(entry, buffer, read_file(subject, buffer, sizeof buffer));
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
  CALL(EXECVE, program, argv, changed);
  argv[0] = called;
}

static void pass_through(char **argv, char **environment) {
  enum verdict verdict = argv[0] && listed("git\0", name_in(argv[0])) ? look_up_words(argv + 1) : DOUBT;
  if (verdict == DOUBT) return;
  char table[TABLE_BYTES + 1], *setting = 0;
  long got = CALL(READLINK, CWD, "/proc/self/exe", table, PATH_BYTES);
  if (got <= 0) return;
  table[got] = 0;
  copy(name_in(table), TABLE_NAME);
  char *end = table + read_file(table, table, TABLE_BYTES);
  *end = 0;
  struct entry entry = {.environment = environment};
  for (char *line = table; line < end; line += length(line) + 1) {
    if (!*line) {
      entry.digest = 0xcbf29ce484222325, entry.holds = 1, setting = 0;
      if (!(entry.rest_of_path = variable(&entry, "PATH"))) return;
    } else if (entry.holds &= length(line) > 16) {
      char kind = line[16], *subject = line + 17;
      mix(&entry, line + 16, length(line + 16));
      observe(&entry, kind, subject);
      for (int i = 0; i < 16; i++) entry.holds &= line[i] == "0123456789abcdef"[entry.digest >> (60 - 4 * i) & 15];
      if (kind == 'E' && verdict == MAY_START_COMMANDS) setting = subject;
      if (kind == 'X' && entry.holds) return become(subject, argv, environment, setting);
    }
  }
}

/*
 * Starting Bun. The file tells the kernel only of this code, since mapping Bun's many segments and linking it with libc
 * would be most of a pass-through's time. So what the kernel does for any other program is done here.
 */
#ifndef WITHOUT_START

struct header { char magic[16]; u16 type; u64 entry, segments_at, more[2]; u16 segments; };
struct segment { u32 type, flags; u64 offset, address, physical, file_bytes, bytes, alignment; };
struct image { u64 base, entry, segments_at, segments; const char *loader; };
enum { RELOCATABLE = 3, PT_LOAD = 1, PT_INTERP = 3, PT_PHDR = 6, PRIVATE = 2, FIXED = 0x10, ANONYMOUS = 0x20 };
enum { AT_PHDR = 3, AT_PHNUM = 5, AT_PAGESZ = 6, AT_BASE = 7, AT_ENTRY = 9, AT_EXECFN = 31 };

/* A result below zero ends the process. */
static u64 must(long result, const char *path) {
  if (result >= 0) return result;
  static const char why[] = " could not be loaded: check that this is the right tollgate for this system\n";
  CALL(WRITE, 2, "tollgate: ", 10), CALL(WRITE, 2, path, length(path)), CALL(WRITE, 2, why, sizeof why - 1);
  return CALL(EXIT, 126);
}

static struct image load(long fd, const char *path, u64 header_at, u64 page) {
  struct header header;
  must(CALL(PREAD, fd, &header, sizeof header, header_at) - sizeof header, path);
  struct segment all[header.segments], *end = all + header.segments;
  must(CALL(PREAD, fd, all, sizeof all, header.segments_at) - sizeof all, path);
  u64 top = 0;
  for (struct segment *s = all; s < end; s++) if (s->type == PT_LOAD) top = s->address + s->bytes;
  u64 base = header.type == RELOCATABLE ? must(CALL(MMAP, 0, top, 0, PRIVATE | ANONYMOUS, -1), path) : 0;
  struct image image = {base, base + header.entry, 0, header.segments, 0};
  for (struct segment *s = all; s < end; s++) {
    u64 start = base + s->address, slack = start % page, zeros = start + s->file_bytes, last = start + s->bytes;
    if (s->type == PT_PHDR) image.segments_at = start;
    if (s->type == PT_INTERP) image.loader = (char *)start;
    if (s->type != PT_LOAD) continue;
    /* ELF and mmap count read, write and execute from opposite ends. */
    long access = (s->flags >> 2 & 1) | (s->flags & 2) | (s->flags & 1) << 2;
    u64 mapped = slack + s->file_bytes;
    if (mapped) must(CALL(MMAP, start - slack, mapped, access, PRIVATE | FIXED, fd, s->offset - slack), path);
    /* What a segment has beyond the file's bytes starts as zeros. */
    if (zeros < last) while (zeros % page) *(char *)zeros++ = 0;
    if (zeros < last) must(CALL(MMAP, zeros, last - zeros, access, PRIVATE | FIXED | ANONYMOUS, -1), path);
  }
  CALL(CLOSE, fd);
  return image;
}

static u64 *auxiliary(u64 *vector, u64 key) {
  while (*vector && *vector != key) vector += 2;
  return vector + 1;
}

/* Gets the stack as the kernel left it, and gives the address at which to go on with it. */
u64 prelude(u64 *stack) {
  char **argv = (char **)stack + 1, **environment = argv + stack[0] + 1;
  pass_through(argv, environment);
  u64 *vector = (u64 *)environment;
  while (*vector++) continue;
  u64 page = *auxiliary(vector, AT_PAGESZ);
  const char *self = (char *)*auxiliary(vector, AT_EXECFN);
  long fd = CALL(OPEN, CWD, "/proc/self/exe");
  struct image bun = load(must(fd < 0 ? CALL(OPEN, CWD, self) : fd, self), self, BUN_HEADER_AT, page);
  struct image loader = load(must(CALL(OPEN, CWD, bun.loader), bun.loader), bun.loader, 0, page);
  *auxiliary(vector, AT_PHDR) = bun.segments_at;
  *auxiliary(vector, AT_PHNUM) = bun.segments;
  *auxiliary(vector, AT_ENTRY) = bun.entry;
  *auxiliary(vector, AT_BASE) = loader.base;
  return loader.entry;
}

#ifdef __x86_64__
__asm__(".text\n.globl _start\n_start: mov %rsp, %rdi; call prelude; xor %edx, %edx; jmp *%rax\n"
        "system_call: mov %rcx, %r10; mov 8(%rsp), %rax; syscall; ret");
#else
__asm__(".text\n.globl _start\n_start: mov x0, sp\n bl prelude\n mov x16, x0\n mov x0, 0\n br x16\n"
        "system_call: mov x8, x6\n svc 0\n ret");
#endif
#endif
