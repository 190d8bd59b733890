/** A Windows program gets its arguments as one line, which it splits itself. Pure. */

/** Backslashes are special only before a quote, the closing one included. */
function quoted(arg: string, quote: string): string {
  return `"${arg.replace(/(\\*)("|$)/g, (_, slashes: string, end: string) => slashes + slashes + (end && quote))}"`;
}

/** For a program that splits its line as the C runtime does. */
export function programLine(path: string, args: readonly string[]): string {
  return [`"${path}"`, ...args.map((arg) => (/^[^\s"]+$/.test(arg) ? arg : quoted(arg, '\\"')))].join(" ");
}

/**
 * Between quotes cmd leaves everything alone but `%` and a line break, and a doubled quote keeps it between them. Each
 * `%` is followed by an empty part of the variable `cd`, which keeps it from pairing up with the next.
 */
function batchWord(arg: string): string {
  return /^[\w#$*+./:?@-]+$/.test(arg) ? arg : quoted(arg, '""').replaceAll("%", "%%cd:~,%");
}

/** For a .cmd or .bat file. Undefined if an argument has a line break, at which cmd would drop the rest. */
export function batchLine(path: string, args: readonly string[]): string | undefined {
  if (args.some((arg) => /[\r\n]/.test(arg))) return undefined;
  // The switches overrule what the registry may say about cmd's syntax.
  return `cmd.exe /d /e:on /v:off /s /c "${[path, ...args].map(batchWord).join(" ")}"`;
}
