/** Hides credentials in arguments before they are shown or stored. */
import { basename } from "node:path";
import { MASK, maskWords } from "../secrets/mask";
import { names } from "./tools/options";

export { maskText } from "../secrets/mask";

/** What is a secret for one tool only. */
interface Secrets {
  /** With the names of its packages. */
  tools: string;
  /** Options whose value is one. `NAME=value` keeps its name. */
  options: string;
  /** A command that takes a name, and then one. */
  valueAfter?: RegExp;
  /** Any `NAME=value` may hold one. */
  assignments?: boolean;
}

const BY_TOOL: readonly Secrets[] = [
  // Older versions took the value among the words of `env add NAME [environment [branch]]`.
  { tools: "vercel vc", options: "-t --value -e --env -b --build-env", valueAfter: /^env (add|update|set)$/ },
  { tools: "netlify ntl netlify-cli", options: "--auth --data", valueAfter: / (env|blobs?):set$/ },
  { tools: "firebase firebase-tools", options: "--hash-key --salt-separator", assignments: true },
  { tools: "wrangler", options: "--var --value --connection-string" },
  { tools: "fly flyctl", options: "-t -e --env --build-arg", assignments: true },
  { tools: "supabase", options: "-p", assignments: true },
  { tools: "twine uv", options: "-p -t" },
  { tools: "kubectl", options: "--from-literal" },
];

const ASSIGNMENT = /^[\w.][\w.-]*=(?=[^=])/;

function secretsOf(tool: string, args: readonly string[]): Secrets[] {
  if (tool === "gh" && (args.includes("secret") || args.includes("variable")))
    return [{ tools: tool, options: "-b --body" }];
  // A runner names the tool among its arguments, maybe with a path or a version.
  const programs = new Set(
    [tool, ...(tool === "git" || tool === "gh" ? [] : args)].map((word) => basename(word).replace(/@.*/s, "")),
  );
  return BY_TOOL.filter(({ tools }) => names(tools).some((name) => programs.has(name)));
}

function maskValue(option: string, value: string): string {
  const named = /^(-e|-b|--env|--build-(env|arg)|--from-literal)$/.test(option) && ASSIGNMENT.exec(value);
  return named ? `${named[0]}${MASK}` : MASK;
}

export function maskArguments(tool: string, args: readonly string[]): string[] {
  // The arguments of an MCP call are masked as they are turned into words, and are not settings.
  if (tool.startsWith("mcp__")) return [...args];
  const own = secretsOf(tool, args);
  const options = own.flatMap((each) => names(each.options));
  const isSecret = (option: string): boolean => options.includes(option);
  const command = args.findIndex((arg, index) =>
    own.some((each) => each.valueAfter?.test(`${args[index - 1] ?? ""} ${arg}`)),
  );
  const valuesFrom = command < 0 ? args.length : command + 2;
  const hasAssignments = own.some((each) => each.assignments);
  const masked = args.map((arg, index) => {
    const previous = args[index - 1] ?? "";
    if (isSecret(previous)) return maskValue(previous, arg);
    const [joined = "", option = ""] = /^(--[^=]+)=/.exec(arg) ?? /^(-\w)=?(?=.)/.exec(arg) ?? [];
    if (isSecret(option)) return joined + maskValue(option, arg.slice(joined.length));
    if (index >= valuesFrom && !/^(--?[a-z-]*|--[a-z-]+=.*|production|preview|development)$/.test(arg)) return MASK;
    const name = hasAssignments && /^\w[\w.-]*=(?=.)/s.exec(arg);
    return name ? name[0] + MASK : arg;
  });
  return maskWords(masked);
}
