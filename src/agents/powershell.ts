/** A PowerShell line as a POSIX line that starts the same programs, for the one reader of shell lines. */
import { shellWord } from "../os/text";

const TOKEN = new RegExp(
  [
    /(?<blank><#[\s\S]*?(?:#>|$)|(?<![^\s;])#.*|`\r?\n|[\d*]?>&\d|[^\S\n]+|,)/,
    /(?<end>&&|\|\||@?\{|[;|\n}])/,
    /(?<open>[$@]?\()|(?<close>\))|(?<call>&|\.(?=\s))|(?<redirect>[\d*]?>>?)/,
    /\$(?<assigned>(?:env:)?\w+)\s*(?<operator>\+?=)/,
    /\$\{?(?:env:)?(?<variable>\w+)\}?/,
    /@'\r?\n(?<literal>[\s\S]*?)(?:\r?\n'@|$)|'(?<single>(?:[^']|'')*)'?/,
    /@"\r?\n(?<expanding>[\s\S]*?)(?:\r?\n"@|$)|"(?<double>(?:[^"`]|`[\s\S]|"")*)"?/,
    /`?(?<bare>[^\s;|&(){},'"`$>]+|[\s\S])/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gi",
);

/** The commands of PowerShell's own that matter here. `eval` also splits an argument list that is given as one string. */
const COUNTERPARTS: readonly (readonly [RegExp, string])[] = [
  [/^(set-location|push-location|sl|chdir)$/i, "cd"],
  [/^(write-(host|output)|write)$/i, "echo"],
  [/^(invoke-expression|iex|start-process|saps|start)$/i, "eval"],
];
const PARAMETER = /^-(path|literalpath|command|filepath|argumentlist|args|wait|nonewwindow|passthru)$/i;

interface Statement {
  words: string[];
  /** The last word has ended. */
  isApart: boolean;
  /** It starts with a string or a variable and no `&`, so it only gives a value. */
  isValue?: boolean;
  assignment?: string;
  /** What is already translated, since the last opening parenthesis. */
  before: string;
}

function doubleQuoted(text: string): string {
  const inner = text.replace(/`([\s\S])|""|["\\]|\$(\{?)env:/gi, (match, escaped?: string, brace?: string) => {
    if (brace !== undefined) return `$${brace}`;
    return (escaped ?? match.charAt(0)).replace(/["\\$`]/, "\\$&");
  });
  return `"${inner}"`;
}

function translated({ words, isValue, assignment, before }: Statement): string {
  const [name = "", ...args] = words;
  const [, counterpart] = COUNTERPARTS.find(([names]) => names.test(name)) ?? [];
  // Quoted, so that `if` and `for` are no keywords.
  let command = [name.replace(/^[a-z]+$/, "'$&'"), ...args].join(" ");
  if (isValue) command = `echo ${words.join(" ")}`;
  else if (counterpart === "eval" && args.length === 0) command = "sh";
  else if (counterpart) command = [counterpart, ...args.filter((arg) => !PARAMETER.test(arg))].join(" ");
  else if (/^(remove-item|rm)$/i.test(name) && /^env:/i.test(args[0] ?? "")) command = `unset ${args[0]?.slice(4)}`;
  if (assignment) return `${before}${assignment}${isValue && words.length === 1 ? name : `"$(${command || ":"})"`}`;
  return before + (command || ":");
}

export function asPosix(line: string): string {
  const fresh = (before: string): Statement => ({ words: [], isApart: true, before });
  const outer: Statement[] = [];
  let statement = fresh("");
  const add = (piece: string, isValue: boolean): void => {
    statement.isValue ??= isValue;
    statement.words.push(statement.isApart ? piece : `${statement.words.pop()}${piece}`);
    statement.isApart = false;
  };
  const close = (): void => {
    const inner = translated(statement);
    statement = outer.pop() ?? fresh("");
    add(`"$(${inner})"`, true);
  };
  for (const { groups: token = {}, 0: text } of line.matchAll(TOKEN)) {
    const quoted = token.literal ?? token.single?.replaceAll("''", "'");
    const expanding = token.expanding ?? token.double;
    if (token.blank) statement.isApart = true;
    // A block's statements stand beside the others, so that every branch counts.
    else if (token.end) statement = fresh(`${translated(statement)}${text === "|" ? " | " : "\n"}`);
    else if (token.open) {
      outer.push(statement);
      statement = fresh("");
    } else if (token.close) close();
    else if (token.call && statement.words.length === 0) statement.isValue = false;
    else if (token.redirect) {
      statement.words.push(">");
      statement.isApart = true;
    } else if (token.assigned) statement.assignment = `${token.assigned.replace(/^env:/i, "export ")}${token.operator}`;
    else if (token.variable) add(/^null$/i.test(token.variable) ? "/dev/null" : `"$${token.variable}"`, true);
    else if (quoted !== undefined) add(shellWord(quoted), true);
    else if (expanding !== undefined) add(doubleQuoted(expanding), true);
    else if (text !== "&")
      add(text.startsWith("~/") ? `~/${shellWord(text.slice(2))}` : shellWord(token.bare ?? text), false);
  }
  while (outer.length > 0) close();
  return translated(statement);
}
