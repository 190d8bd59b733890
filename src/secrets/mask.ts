/**
 * Hides credentials in whatever is shown, stored or sent. No detector knows every key, so this hides far more than
 * `detect.ts` reports: the value of every variable and setting, unless it is plainly harmless.
 */
import { findKeys } from "./keys";
import { isSecretName } from "./names";
import { secretStarts } from "./options";
import { findLogins } from "./urls";
import { hasRandomPart, isHarmless, isPlainValue } from "./values";
import { WEBHOOK_ADDRESS } from "./webhooks";

export const MASK = "***";

type Span = readonly [start: number, end: number];

function keySpans(text: string): Span[] {
  return findKeys(text).map(({ value, index }) => {
    const start = text.indexOf(value, index);
    return [start, start + value.length];
  });
}

/** A token often stands alone where the user name goes, so all of it is hidden. Only ssh's user name is harmless. */
function loginSpans(text: string): Span[] {
  return findLogins(text)
    .filter(({ scheme, credentials }) => scheme !== "ssh" || !/^[\w.-]+$/.test(credentials))
    .map(({ credentials, index }) => [index, index + credentials.length]);
}

/** The first group of each is a secret. */
const SECRET_SHAPES: readonly RegExp[] = [
  /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(.+?)(?:-----END|$)/dgs,
  // What starts as a key does is hidden also if it is cut short or mistyped.
  /\b((?:gh[pousr]_|github_pat_|glpat-|[sr]k_(?:live|test)_|whsec_|sk-(?:ant|proj)-|xox[abprs]-|AIza|sbp_|sb_secret_|nf[pc]_|fo1_)[\w+/=-]{4,})/dg,
  /\b((?:pypi-|npm_(?=[a-zA-Z\d]{30})|A[KS]IA)[\w-]{16,})/dg,
  /(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/dg,
  /(?:authorization|cookie|api[-_]?key|(?:\bx-[\w-]{0,40}|private-|job-)(?:token|key|secret|auth))[ \t]{0,9}:[ \t]{0,9}([^\s/][^\n]*)/dgi,
  /\bBearer +((?![a-z]+\b(?![.-]\w))[\w.~+/=-]{6,})/dg,
  WEBHOOK_ADDRESS,
  // A sentence that names a password, which is told from the next word of a sentence by its digit.
  /\b(?:password|passphrase|secret|token|key)[*`]{0,2}(?::[*]{0,2}| is)? [`*]{0,2}(?=[^\s\d]{0,40}\d)(?=\d{0,40}[a-z])([\w!#%^&+@-]{6,}(?![\w=/]|\.\w))/dgi,
  /<[\w:]{0,40}(?:password|secret|token|key)>([^<]+)/dgi,
  // An address without a scheme, as Go's and Oracle's database drivers take it.
  /(?<![^\s="'])(?!mailto:)[\w.-]{1,64}:(?!\/\/)([^\s@]{1,200})@(?:tcp\(|localhost|[a-z][\w-]*\.[a-z]|\d+(?:\.\d+){3})/dgi,
  // Passwords in SQL, in Redis's ACL and in calls such as `db.auth("app", "…")`.
  /\b(?:password|secret|identified(?: +with +\w+)? +(?:by|as)|password +for +\S{1,200} *=)\s{1,9}[EN]?\\?'((?:[^']|'')*)/dgi,
  /\b(?:password|identified +by)\s{1,9}(?:\\?"|\$\w{0,20}\$)([^"$]*)/dgi,
  /\bidentified +by +(?!password\b)([^\s'"\\;]+)/dgi,
  /\bsetuser [^>\n]{1,200}>(\S+)/dgi,
  /(?:password|secret|\bcrypt|\.auth)\(\s{0,9}(["'][^)]*)/dgi,
  // A row of a table of settings, whose name is data too.
  /'[\w.-]{0,60}(?:passw(?:or)?d|secret|token|_key)'\s{0,9},\s{0,9}'((?:[^']|'')*)/dgi,
  /\bvalue["`]?\s{0,9}=\s{0,9}'((?:[^']|''){1,2000})'(?=[^;]{0,200}?'[\w.-]{0,60}(?:passw(?:or)?d|secret|token|_key)')/dgi,
  // A password that is piped into a program which reads one, and the last operand of `htpasswd -b`.
  /\b(?:echo|printf) +([^|;&\n]{1,500}?) *\| *(?:sudo +-\w{0,5}S|(?:sudo +)?(?:ch)?passwd|[^|;&\n]{0,200}--(?:password-stdin|with-token))/dg,
  /\bhtpasswd +-\w{0,5}b[^|;&\n]{0,200} ([^\s|;&]+)/dg,
  /\binsert +into +\S{1,200} ?\([^)]{0,500}?(?:passw|secret|token|_key)[^)]{0,500}\)\s{0,9}values\s{0,9}([^;]+)/dgi,
];

function shapeSpans(text: string): Span[] {
  return SECRET_SHAPES.flatMap((shape) =>
    [...text.matchAll(shape)].flatMap(({ indices }) => (indices?.[1] ? [indices[1]] : [])),
  );
}

/**
 * A random word in a text may be a key of a kind that nobody knows. A word that is given alone, or that has a prefix such
 * as `cus_`, is more likely the id of what the command acts on, unless it is longer than ids are.
 */
function randomSpans(text: string): Span[] {
  return [...text.matchAll(/(?<![^\s"'`])[\w+-]{16,}={0,2}(?![^\s"'`.,])/g)]
    .filter(([word]) => /[a-z]/.test(word) && /[A-Z]/.test(word))
    .filter(([word]) => hasRandomPart(word, word === text || /[_-]/.test(word) ? 28 : 16))
    .map(({ 0: word, index }) => [index, index + word.length]);
}

/** A name, maybe in quotes, and what assigns to it in a shell, in JSON, YAML or TOML, or in a sentence. */
const ASSIGNMENT =
  /(?<![\w.\-[\]])([\w.\-[\]]{1,200})(\\*["'])?([ \t]{0,9}(?:=>|:=|=(?!=)|:(?!\/\/)| is | to )\s{0,9})/g;
const QUOTED_VALUE = /\\+"(.*?)(?:\\+"|$)|"((?:[^"\\]|\\.)*)|'((?:[^']|'')*)/dsy;
/** A bare value ends at a space, at the next assignment of a list, or at the quote that closes the text around it. */
const END_OF_BARE_VALUE = /\s|[,;&](?=[\w.\-[\]]{1,200}=)|;(?=\s|$)|,(?=\\*")|["'](?=[\s,)\]}]|$)|$/g;
/** Every value in these JSON objects is a variable or a secret. */
const VARIABLES_OBJECT = /^(?:data|stringData|env|environment|variables|vars|secrets)$/i;
const END_OF_OBJECT = /(?<=["'\d\s{])\}/g;
const SQL = /\b(?:update\s+\S+\s+set|delete\s+from|where)\s/i;
/** A longer value is judged by its start, so that text which is full of assignments takes linear time. */
const JUDGED_LENGTH = 500;

function valueAt(text: string, start: number): Span {
  QUOTED_VALUE.lastIndex = start;
  const quoted = QUOTED_VALUE.exec(text)?.indices?.findLast(Boolean);
  if (quoted) return quoted;
  END_OF_BARE_VALUE.lastIndex = start;
  return [start, END_OF_BARE_VALUE.exec(text)?.index ?? text.length];
}

interface ValueContext {
  /** `where id=4` compares, and `set plan='free'` is what the person is asked about. */
  isSql: boolean;
  /** The name is in quotes, as in JSON. */
  isMember: boolean;
  /** The value is in quotes. */
  isQuoted: boolean;
  isInVariables: boolean;
}

/** Whether the text gives a variable, a setting or a secret its value here. */
function isSetting(name: string, sign: string, value: string, around: ValueContext): boolean {
  const isSecret = isSecretName(name);
  const isVariable = /^[A-Z][A-Z\d_]*$/.test(name);
  if (sign === "=") return isSecret || !around.isSql;
  if (around.isMember) return isSecret || isVariable || around.isInVariables || /value$/i.test(name);
  if (sign.includes("=")) return isSecret || (isVariable && !around.isSql);
  // A line of YAML such as `DB_URL: …` sets a variable, and `TODO: …` does not.
  if (!isSecret) return isVariable && name.includes("_") && /^: /.test(sign);
  if (around.isQuoted || sign.includes("to")) return around.isQuoted;
  // `fix-auth:main` is a refspec, and `auth: fix the login` is a sentence.
  if (sign === ":") return isVariable || /^passw/i.test(name) || hasRandomPart(value, 12);
  return !/^[A-Za-z][a-z]*\W?$/.test(value);
}

function assignmentSpans(text: string): Span[] {
  const spans: Span[] = [];
  const isSql = SQL.test(text);
  let hiddenUntil = 0;
  let variablesUntil = 0;
  for (const { 0: whole, 1: name = "", 2: quote, 3: sign = "", index } of text.matchAll(ASSIGNMENT)) {
    const after = index + whole.length;
    if (index < hiddenUntil || name.startsWith("--")) continue;
    const near = text.slice(after, after + JUDGED_LENGTH);
    if (sign.includes(":") && /^[{[]/.test(near)) {
      if (index >= variablesUntil && (VARIABLES_OBJECT.test(name) || isSecretName(name))) {
        END_OF_OBJECT.lastIndex = after;
        variablesUntil = END_OF_OBJECT.exec(text)?.index ?? text.length;
      }
      continue;
    }
    const [start, end] = valueAt(near, 0);
    const value = near.slice(start, end);
    const context = {
      isSql,
      isMember: quote !== undefined,
      isQuoted: start > 0,
      isInVariables: index < variablesUntil,
    };
    if (!isSetting(name, sign, value, context) || isHarmless(name, value)) continue;

    const span = valueAt(text, after);
    spans.push(span);
    hiddenUntil = span[1];
  }
  return spans;
}

/** A text may hold a command line, as the operand of `ssh` or `sh -c` does. */
function optionSpans(text: string): Span[] {
  const words = [...text.matchAll(/[^\s"'`]+(?:"[^"]*"|'[^']*')?|(?<= )(?:"[^"]*"|'[^']*')/g)];
  const starts = secretStarts(words.map(([word]) => word));
  return words.flatMap(({ 0: word, index }, position): Span[] => {
    const start = starts[position];
    if (start !== undefined) return [[index + start, index + word.length]];
    const inner = /^["']/.test(word) ? optionSpans(word.slice(1, -1)) : [];
    return inner.map(([from, to]) => [index + 1 + from, index + 1 + to]);
  });
}

export function maskText(text: string): string {
  const finders = [keySpans, loginSpans, shapeSpans, randomSpans, assignmentSpans, optionSpans];
  const spans = finders.flatMap((find) => find(text)).filter(([start, end]) => start >= 0 && end > start);
  let masked = "";
  let done = -1;
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    if (start > done) masked += text.slice(Math.max(done, 0), start) + MASK;
    done = Math.max(done, end);
  }
  return masked + text.slice(Math.max(done, 0));
}

/** `NAME=value` as a whole word, maybe attached to an option: `-eNAME=value`, `--set=name=value`. */
const SETTING = /^(--?[a-z][\w-]*=|-[A-Za-z]=?(?=[\w.]+=)|)([\w.][\w./:[\]\\-]{0,200})=(?!=)(.*)$/s;

/** The value of a setting reaches to the end of its word, whatever spaces and quotes it has. */
function maskWord(word: string): string {
  const [, option = "", name, value = ""] = SETTING.exec(word) ?? [];
  if (name === undefined || name.includes("://")) {
    const [given = ""] = /^--?[a-z][\w-]*=/.exec(word) ?? [];
    return given + maskText(word.slice(given.length));
  }
  // A list of settings, or a command line that starts with one.
  const [first = ""] = value.split(/\s|[,&](?=[\w.[\]-]{1,200}=)/, 1);
  const goesOn =
    first !== value && (/\s/.test(value) ? isPlainValue(first) && !isSecretName(name) : !/["']/.test(value));
  if (goesOn) return option + maskText(word.slice(option.length));
  return `${option}${name}=${isHarmless(name, value) ? maskText(value) : MASK}`;
}

/** Masks the arguments of any command. What only one tool takes for a secret is in that tool's table. */
export function maskWords(words: readonly string[]): string[] {
  const starts = secretStarts(words);
  return words.map((word, index) => {
    const start = starts[index];
    return start === undefined ? maskWord(word) : word.slice(0, start) + MASK;
  });
}
