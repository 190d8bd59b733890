/**
 * Compiles the fast lane in its two forms: src/shim/prelude.c, which becomes the entry point of a Linux binary (the
 * layouts are those of elf(5)), and src/shim/launcher.c, which is an ordinary program.
 */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { FAST_LANE_NOTE, MAX_ANCESTORS, TABLE_BYTES, TABLES_NAME, TEXT_BYTES } from "../src/os/prelude-table";
import { isInert, isPushing, usualCommands } from "../src/recognise/tools/git/commands";
import { parseInvocation } from "../src/recognise/tools/git/invocation";

const SOURCES = join(import.meta.dir, "../src/shim");

/** git's own options that the prelude may step over. What each of them does to the next word is the grammar's to say. */
const OPTIONS =
  `-C -c -P -p -h -v --no-pager --paginate --no-optional-locks --no-replace-objects --no-lazy-fetch --no-advice
  --bare --literal-pathspecs --no-literal-pathspecs --glob-pathspecs --noglob-pathspecs --icase-pathspecs --git-dir
  --git-dir= --work-tree --work-tree= --namespace --namespace= --config-env --config-env= --attr-source --attr-source=
  --version --help --exec-path --html-path --man-path --info-path --list-cmds=`.split(/\s+/);

/** `git add --help` and `git maintenance start` get no gated exec path. */
const DOUBTFUL_ARGUMENTS: string[] = ["--help", "start"];

/** The compiler's flags that hand the prelude its lists and limits. */
export function definitions(): string[] {
  const commands = usualCommands().filter((command) => !isPushing(command));
  const before = (command?: string): string[] =>
    OPTIONS.filter((option) => parseInvocation([option, "next", "second"])?.command === command);
  const list = (words: string[]): string => words.map((word) => `"${word}\\0"`).join("");
  return Object.entries({
    INERT_WORDS: list([...commands.filter(isInert), ...before(undefined)]),
    OTHER_COMMANDS: list(commands.filter((command) => !isInert(command))),
    DOUBTFUL_ARGUMENTS: list(DOUBTFUL_ARGUMENTS),
    OPTIONS_BEFORE_A_VALUE: list(before("second")),
    OTHER_OPTIONS: list(before("next")),
    TABLES_NAME: `"${TABLES_NAME}"`,
    FAST_LANE_NOTE,
    MAX_ANCESTORS,
    TABLE_BYTES,
    TEXT_BYTES,
  }).map(([name, value]) => `-D${name}=${value}`);
}

/** Gives the program that `compiler` makes of a file in src/shim. `flagsFor` may write to the directory that it gets. */
function compileC(compiler: string, source: string, flagsFor: (scratch: string) => string[]): Buffer {
  const [program = "", ...words] = compiler.split(" ");
  if (!Bun.which(program)) throw new Error(`${program} is not on PATH`);
  const scratch = mkdtempSync(join(tmpdir(), "tollgate-prelude-"));
  try {
    const out = join(scratch, "tollgate");
    const flags = ["-Os", "-std=gnu11", "-Wall", "-Wextra", "-Werror", ...definitions(), ...flagsFor(scratch)];
    const { success, stderr } = Bun.spawnSync([program, ...words, ...flags, "-o", out, join(SOURCES, source)]);
    if (!success) throw new Error(`${compiler} failed\n${stderr}`.trim());
    return readFileSync(out);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

const ownCompiler = (): string => process.env.CC || "cc";

/** The oldest macOS that Bun runs on. */
const OLDEST_MACOS = "13.0";

/** The launcher for this machine or, with zig, for a Mac of the architecture `mac`. Throws if it cannot be compiled. */
export function compileLauncher(mac?: "aarch64" | "x86_64"): Buffer {
  if (mac) return compileC("zig cc", "launcher.c", () => ["-target", `${mac}-macos.${OLDEST_MACOS}`]);
  const flags = process.platform === "darwin" ? [`-mmacosx-version-min=${OLDEST_MACOS}`] : [];
  return compileC(ownCompiler(), "launcher.c", () => flags);
}

const PRELUDE_FLAGS = `-ffreestanding -nostdlib -static -fno-pie -no-pie -fno-stack-protector
  -fno-asynchronous-unwind-tables -Wl,--build-id=none -Wno-unused-command-line-argument`.split(/\s+/);

const MACHINES: Readonly<Record<number, { arch: string; name: string }>> = {
  62: { arch: "x64", name: "x86_64" },
  183: { arch: "arm64", name: "aarch64" },
};
const [HEADER_BYTES, SEGMENT_BYTES, LARGEST_PAGE] = [64, 56, 0x10000];
const [E_MACHINE, E_ENTRY, E_PHOFF, E_PHNUM] = [18, 24, 32, 56];
const [P_OFFSET, P_VADDR, P_FILESZ, P_MEMSZ] = [8, 16, 32, 40];
const [PT_LOAD, PT_GNU_STACK] = [1, 0x6474e551];

const field = (bytes: Buffer, at: number): number => Number(bytes.readBigUInt64LE(at));
const toPage = (bytes: number): number => Math.ceil(bytes / LARGEST_PAGE) * LARGEST_PAGE;

function segments(file: Buffer, type: number): Buffer[] {
  const at = (index: number): number => field(file, E_PHOFF) + index * SEGMENT_BYTES;
  const all = Array.from({ length: file.readUInt16LE(E_PHNUM) }, (_, index) => file.subarray(at(index), at(index + 1)));
  return all.filter((segment) => segment.readUInt32LE(0) === type);
}

/** A program of one segment at `address`, for the machine that `bun` is for. */
function compileFor(bun: Buffer, address: number, headerAt: number): Buffer {
  const machine = MACHINES[bun.readUInt16LE(E_MACHINE)];
  const compiler = machine?.arch === process.arch ? ownCompiler() : `${machine?.name}-linux-gnu-gcc`;
  const made = compileC(compiler, "prelude.c", (scratch) => {
    const script = join(scratch, "layout");
    writeFileSync(
      script,
      `SECTIONS { .text ${address} : { *(.text*) *(.rodata*) } /DISCARD/ : { *(.note* .eh_frame* .sframe) } }`,
    );
    return [...PRELUDE_FLAGS, `-DBUN_HEADER_AT=${headerAt}`, "-T", script];
  });
  if (segments(made, PT_LOAD).length !== 1 || made.readUInt16LE(E_MACHINE) !== bun.readUInt16LE(E_MACHINE))
    throw new Error(`${compiler} did not make one segment of code for ${machine?.name}`);
  return made;
}

/**
 * Appends the prelude, a list of segments that has only the prelude and the stack, and Bun's own header. Nothing else
 * moves, so that header still describes the file. Throws if there is no compiler that can do it.
 */
export function withPrelude(bun: Buffer): Buffer {
  const top = Math.max(...segments(bun, PT_LOAD).map((each) => field(each, P_VADDR) + field(each, P_MEMSZ)));
  const headerAt = bun.length;
  const program = compileFor(bun, toPage(top), headerAt);
  const load = segments(program, PT_LOAD)[0] as Buffer;
  const code = program.subarray(field(load, P_OFFSET)).subarray(0, field(load, P_FILESZ));
  const codeAt = toPage(headerAt + HEADER_BYTES + 2 * SEGMENT_BYTES);
  load.writeBigUInt64LE(BigInt(codeAt), P_OFFSET);
  const head = Buffer.concat([bun, bun.subarray(0, HEADER_BYTES), load, ...segments(bun, PT_GNU_STACK)], codeAt);
  program.copy(head, E_ENTRY, E_ENTRY, E_ENTRY + 8);
  head.writeBigUInt64LE(BigInt(headerAt + HEADER_BYTES), E_PHOFF);
  head.writeUInt16LE(2, E_PHNUM);
  return Buffer.concat([head, code]);
}

/** The same binary as a build without a C compiler gives. */
export function withoutPrelude(file: Buffer): Buffer {
  const headerAt = field(file, E_PHOFF) - HEADER_BYTES;
  return Buffer.concat([file.subarray(headerAt, headerAt + HEADER_BYTES), file.subarray(HEADER_BYTES, headerAt)]);
}
