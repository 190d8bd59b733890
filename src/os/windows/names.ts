/** How Windows finds a program by its name. Pure. */

/** Of PATHEXT's extensions, those that start without another program's help, in their usual order. */
const RUNNABLE: readonly string[] = [".com", ".exe", ".bat", ".cmd"];

function extensionOf(path: string): string | undefined {
  return RUNNABLE.find((extension) => path.toLowerCase().endsWith(extension));
}

export function isAbsolute(path: string): boolean {
  return /^([a-z]:)?[\\/]/i.test(path);
}

/** `C:\bin\GIT.EXE` is `git`. Windows also ignores dots and spaces at the end of a name. */
export function programName(path: string): string {
  const name = path.replace(/^.*[\\/:]|[. ]+$/g, "").toLowerCase();
  return name.slice(0, name.length - (extensionOf(name)?.length ?? 0));
}

/** An entry may be quoted, and may then hold a semicolon. An empty one means nothing. */
export function searchDirectories(path: string | undefined): string[] {
  return (path?.match(/("[^"]*"?|[^";])+/g) ?? []).map((entry) => entry.replaceAll('"', "")).filter(Boolean);
}

/** The files that `path` may stand for, best first. Never the bare name: beside npm.cmd, `npm` is a POSIX script. */
export function programFiles(path: string, pathext: string | undefined): string[] {
  if (extensionOf(path)) return [path];
  const extensions = pathext ? pathext.toLowerCase().split(";") : RUNNABLE;
  return extensions.filter((extension) => RUNNABLE.includes(extension)).map((extension) => path + extension);
}

export function isBatchFile(path: string): boolean {
  return [".bat", ".cmd"].includes(extensionOf(path) ?? "");
}

/** What puts `directory` first on PATH, in each of the two shells. */
export function pathLines(directory: string): string[] {
  // PowerShell takes typographic quotes for plain ones.
  const literal = directory.replace(/['\u2018-\u201b]/g, "$&$&");
  return [
    "Put the shims first on PATH. For PowerShell, in the file that $PROFILE names:",
    `$env:Path = '${literal};' + $env:Path`,
    "For cmd:",
    `set "PATH=${directory};%PATH%"`,
  ];
}
