/** Hides credentials in arguments before they are shown or stored. */

const MASK = "***";
const SECRET_WORD = "(?:token|otp|passw(?:or)?d|secret|api[-_]?key|_auth|authorization|credentials?)";
const SECRET_FLAG = new RegExp(`^--[\\w/:.@-]{0,200}${SECRET_WORD}$`, "i");

const IN_TEXT: readonly (readonly [RegExp, string])[] = [
  // A token often stands alone where the user name goes, so all of it is hidden; only ssh's user name is harmless.
  [/(:\/\/)(?<!ssh:\/\/(?=[\w.-]+@))[^/\s]+@/g, `$1${MASK}@`],
  [/((?:authorization|cookie|[-_]token|api[-_]?key)\s{0,9}:\s{0,9}).+/gi, `$1${MASK}`],
  [new RegExp(`([?&][\\w-]{0,40}${SECRET_WORD}=)[^&\\s]+`, "gi"), `$1${MASK}`],
  [new RegExp(`^([^?\\s]{0,200}?${SECRET_WORD}(?:[_-]\\w{1,20})?=).+`, "is"), `$1${MASK}`],
  [/\b(?:gh[pousr]_|github_pat_|glpat-|npm_(?=[a-zA-Z\d]{30})|pypi-)[\w-]{16,}/g, MASK],
];

/** Options whose value is a secret for this tool only. `NAME=value` keeps its name. */
function secretOptions(tool: string, args: readonly string[]): readonly string[] {
  if (args.some(isVercel) || isVercel(tool)) return ["-t", "--value", "-e", "--env", "-b", "--build-env"];
  if (tool === "gh" && args.includes("secret")) return ["-b", "--body"];
  if (tool === "twine" || tool === "uv") return ["-p", "-t"];
  if (tool === "kubectl") return ["--from-literal"];
  return [];
}

function isVercel(word: string): boolean {
  return /^(vercel|vc)(@|$)/.test(word);
}

export function maskText(text: string): string {
  return IN_TEXT.reduce((masked, [pattern, replacement]) => masked.replace(pattern, replacement), text);
}

function maskValue(option: string, value: string): string {
  const named = /^(-e|-b|--env|--build-env|--from-literal)$/.test(option) && /^[\w.-]+=(?=[^=])/.exec(value);
  return named ? `${named[0]}${MASK}` : MASK;
}

/** `vercel env add NAME [environment [branch]]`: older versions took the value among these words. */
function envValueStart(tool: string, args: readonly string[]): number {
  const env = args.indexOf("env");
  const writes = env >= 0 && /^(add|update|set)$/.test(args[env + 1] ?? "");
  return writes && (isVercel(tool) || args.some(isVercel)) ? env + 3 : args.length;
}

export function maskArguments(tool: string, args: readonly string[]): string[] {
  const own = secretOptions(tool, args);
  const isSecret = (option: string): boolean => own.includes(option) || SECRET_FLAG.test(option);
  const valuesFrom = envValueStart(tool, args);
  return args.map((arg, index) => {
    const previous = args[index - 1] ?? "";
    if (isSecret(previous)) return maskValue(previous, arg);
    const [joined = "", option = ""] = /^(--[^=]+)=/.exec(arg) ?? /^(-\w)=?(?=.)/.exec(arg) ?? [];
    if (isSecret(option)) return joined + maskValue(option, arg.slice(joined.length));
    if (index >= valuesFrom && !/^(-|(production|preview|development)$)/.test(arg)) return MASK;
    return maskText(arg);
  });
}
