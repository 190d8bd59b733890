/*
 * The first code that runs in tollgate's file on Linux. It tries the fast lane, and otherwise starts Bun.
 * There is no libc yet, and no writable memory but the stack.
 */
#include "look-up.c"

#ifdef __x86_64__
enum { OPEN = 257, CLOSE = 3, PREAD = 17, WRITE = 1, READLINK = 267, STATX = 332, MMAP = 9, EXECVE = 59, EXIT = 231 };
enum { GETITIMER = 36, SETITIMER = 38 };
#else
enum { OPEN = 56, CLOSE = 57, PREAD = 67, WRITE = 64, READLINK = 78, STATX = 291, MMAP = 222, EXECVE = 221, EXIT = 94 };
enum { GETITIMER = 102, SETITIMER = 103 };
#endif
enum { CWD = -100, NO_FOLLOW = 0x100, BASIC_STATS = 0x7ff, READ_WITHOUT_WAITING = 04000, VIRTUAL_TIMER = 1 };

long system_call(long a, long b, long c, long d, long e, long f, long number);
#define CALL(number, ...) CALL6(number, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define CALL6(n, a, b, c, d, e, f, ...) system_call((long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f), n)

static u64 read_file(const char *path, char *into, u64 limit) {
  long fd = CALL(OPEN, CWD, path, READ_WITHOUT_WAITING);
  if (fd < 0) return 0;
  long got = CALL(PREAD, fd, into, limit);
  CALL(CLOSE, fd);
  return got < 0 ? 0 : got;
}

struct time { u64 seconds; u32 nanoseconds, unused; };
struct statx { u16 head[14], mode; u64 inode, size, more[6]; struct time changed, modified; u64 tail[16]; };

static u64 nanoseconds(struct time time) { return time.seconds * 1000000000 + time.nanoseconds; }

static int read_status(const char *path, int follow_link, struct status *into) {
  struct statx s;
  if (CALL(STATX, CWD, path, follow_link ? 0 : NO_FOLLOW, BASIC_STATS, &s)) return 0;
  *into = (struct status){s.mode, s.inode, s.size, nanoseconds(s.modified), nanoseconds(s.changed)};
  return 1;
}

static int leave_first_note(void) {
  /* The interval and then the time left, each as seconds and microseconds. */
  u64 timer[4];
  if (CALL(GETITIMER, VIRTUAL_TIMER, timer) || timer[0] || timer[1] || timer[2] || timer[3]) return 0;
  timer[0] = FAST_LANE_NOTE;
  return !CALL(SETITIMER, VIRTUAL_TIMER, timer);
}

static void execute(const char *program, char **argv, char **environment) { CALL(EXECVE, program, argv, environment); }

static void try_fast_lane(char **argv, char **environment) {
  char binary[PATH_BYTES + 1];
  long got = CALL(READLINK, CWD, "/proc/self/exe", binary, PATH_BYTES);
  if (got <= 0) return;
  binary[got] = 0;
  pass_through(binary, argv, environment);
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
  try_fast_lane(argv, environment);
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
