/** Finds the credentials in a text or a file. A false alarm costs trust, so placeholders and test passwords are left out. */
import { holdsExamples, isSettingsFile, keyFileKind } from "./files";
import { findKeys } from "./keys";
import { isSecretName, wordsOf } from "./names";
import type { Key } from "./secretlint";
import { findLogins } from "./urls";
import { hasRandomPart, isPlaceholder } from "./values";

export interface Secret {
  /** With its article: `a GitHub token`. */
  kind: string;
  /** For telling whether it is known already, and never to be shown. Absent if the whole file is the secret. */
  value?: string;
  line?: number;
}

/** `$NAME`, `${name}`, `{{ name }}`, `<name>`, `%s`, a call, a path, an address, or what a vault or cipher keeps. */
const REFERENCE =
  /^[$%@]\w+%?$|\$[{(]|\{\{|^\{.*\}$|#\{|<.*>|^\[.*\]$|^[\w.]+[([]|^[.~]{0,2}\/[a-z]+\/|:\/\/|^encrypted:/;
/** One of these words makes a password a test password. */
const TEST_WORD = /(?:\b|_)(?:test|dev|local|demo)(?!ice|il)|p[a@]ssw[o0]rd|secret/i;
/** So does being made of nothing but these and digits. */
const COMMON_WORD =
  /^(?:pass|admin|root|user|guest|postgres|mysql|redis|mongo|minio|key|token|api|app|db|my|foo|bar|abcd?|qwerty)+\d*$/;

/** Whether a value that is known to be a password or a key is a real one. */
function isCredential(value: string): boolean {
  if (value.length < 8 || REFERENCE.test(value) || isPlaceholder(value)) return false;
  if (hasRandomPart(value.replaceAll("/", ""))) return true;
  if (/\s/.test(value) || TEST_WORD.test(value) || wordsOf(value).every((word) => COMMON_WORD.test(word))) return false;
  return /\d/.test(value) || hasRandomPart(value.replace(/\W/g, ""), 10);
}

/** This machine, a container beside it, or a name that is kept for examples. */
const NOBODYS_HOST = /^(?:[^.]*|127\..*|0\.0\.0\.0|host\.docker\.internal|(?:.*\.)?(?:localhost|example(?:\.\w+)?))$/;

function passwordsInUrls(text: string, isExample: boolean): Key[] {
  return findLogins(text).flatMap(({ credentials, host, index }) => {
    const value = credentials.slice(credentials.indexOf(":") + 1);
    if (value === credentials || !isCredential(value)) return [];
    const counts = NOBODYS_HOST.test(host)
      ? !isExample && hasRandomPart(value)
      : !isExample || hasRandomPart(value, 12);
    return counts ? [{ kind: "a password in a URL", value, index }] : [];
  });
}

/** A name and its value, as settings files and most languages write them. */
const ASSIGNMENT =
  /(?<![\w.-])([\w.-]{1,100})["'\]]{0,2}[ \t]{0,40}(?:=>|:=|=|:)[ \t]{0,40}(?:"([^"\n]{8,4000})"|'([^'\n]{8,4000})'|([^\s"']{8,4000}))/g;

/** Frameworks put these variables into the code that every visitor's browser gets. */
const PUBLIC_NAME = /(?:^|_)(?:PUBLIC|PUBLISHABLE|ANON)(?:_|$)/i;
const IDENTIFIER_NAME =
  /(?:ids?|sid|sha\d*|hash|commit|rev|revision|digest|checksum|version|address|bucket|name|data|serial|lineage|etag)$/i;

function assignments(text: string): (Key & { name: string })[] {
  return [...text.matchAll(ASSIGNMENT)].map(({ 1: name = "", 2: double, 3: single, 4: bare, index }) => ({
    kind: `a credential (${name})`,
    name,
    value: double ?? single ?? bare ?? "",
    index,
  }));
}

/** A key, as opposed to a sentence, a path or an expression that has a hash in it. */
function isRandomKey(value: string): boolean {
  return /^[\w+/.=-]{20,}$/.test(value) && hasRandomPart(value.replace(/[/_-]/g, ""), 20) && isCredential(value);
}

function credentialsInSettings(text: string, path: string): Key[] {
  const isEnv = /(?:^|\/|\.)env/i.test(path);
  return assignments(text).filter(({ name, value }) => {
    if (PUBLIC_NAME.test(name) || value.startsWith("pk_")) return false;
    if (isSecretName(name) || /^(?:key|client-key-data)$/.test(name)) return isCredential(value);
    return isEnv && !IDENTIFIER_NAME.test(name) && isRandomKey(value);
  });
}

function credentialsInCode(text: string): Key[] {
  return assignments(text).filter(({ name, value }) => {
    if (PUBLIC_NAME.test(name) || value.startsWith("pk_")) return false;
    // Most of what code calls a key is the key of a map or a cache.
    const isNamed =
      /(?:passw(?:or)?d|pass|pwd|secret|token|(?:api|access|secret|private|master|signing|encryption)[_.-]?key)$/i.test(
        name,
      );
    return isNamed && isSecretName(name) && isRandomKey(value);
  });
}

const PASSWORD_FILES: readonly (readonly [name: RegExp, password: RegExp])[] = [
  [/(?:^|\/)[._]netrc$/, /\bpassword[ \t]+(\S+)/g],
  [/(?:^|\/)\.pgpass$/, /^(?:[^:\n]*:){4}(\S+)/gm],
];

function passwordsInTables(text: string, path: string): Key[] {
  const password = PASSWORD_FILES.find(([name]) => name.test(path))?.[1];
  const found = password ? [...text.matchAll(password)] : [];
  return found.flatMap(({ 1: value = "", index }) =>
    isCredential(value) ? [{ kind: "a password", value, index }] : [],
  );
}

/** Gives each secret once, with the number of its line. */
function byLine(text: string, keys: readonly Key[]): Secret[] {
  const lines = new Map<Key, number>();
  let line = 1;
  let next = text.indexOf("\n");
  for (const key of keys.toSorted((a, b) => a.index - b.index)) {
    for (; next >= 0 && next < key.index; next = text.indexOf("\n", next + 1)) line++;
    lines.set(key, line);
  }
  // The same key may be found by its shape and by its name, and the shape says more.
  const known = new Map<number | undefined, string[]>();
  const secrets = keys.flatMap((key) => {
    const others = known.getOrInsert(lines.get(key), []);
    if (others.slice(-20).some((other) => key.value.includes(other) || other.includes(key.value))) return [];
    others.push(key.value);
    return [{ kind: key.kind, value: key.value, line: lines.get(key) ?? 1 }];
  });
  return secrets.sort((a, b) => a.line - b.line);
}

/** `path` is the file's, with `/` between its parts. Leave it out for a text that is no file. */
export function findSecrets(content: string, path = ""): Secret[] {
  const kind = keyFileKind(path, content);
  if (kind) return [{ kind }];
  // PowerShell saves text as UTF-16, which read as UTF-8 has a NUL after every letter.
  const text = /^\uFFFD{0,2}\0?(?:[^\0]\0){4}/.test(content) ? content.replaceAll("\0", "") : content;
  const isExample = holdsExamples(path);
  const named = (): Key[] => (isSettingsFile(path) ? credentialsInSettings(text, path) : credentialsInCode(text));
  return byLine(text, [
    ...findKeys(text).filter(({ value, kind }) => kind === "a private key" || !isPlaceholder(value)),
    ...passwordsInUrls(text, isExample),
    ...(isExample ? [] : [...named(), ...passwordsInTables(text, path)]),
  ]);
}
