/** What a value looks like: random, a placeholder, or plainly harmless. */
import { isSecretName, wordsOf } from "./names";

/** Names are made of longer pieces than this, and random text changes between cases and digits more often. */
const RANDOM_PIECE_LENGTH = 3.2;

/** Whether some stretch of letters and digits, at least `shortest` long, was made by a machine. */
export function hasRandomPart(value: string, shortest = 16): boolean {
  return (value.match(/[A-Za-z\d+]+/g) ?? []).some((part) => {
    if (part.length < shortest) return false;
    const pieces = part.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
    if (part.length < pieces.length * RANDOM_PIECE_LENGTH) return true;
    // Text of one case has longer pieces. It is hexadecimal, has digits all over, or cannot be pronounced.
    const numbers = pieces.filter((piece) => /^\d/.test(piece)).length;
    if (numbers === 0 || pieces.length === 1) return false;
    return numbers > 3 || /^[a-f\d]+$|[b-df-hj-np-tv-xz]{6}/.test(part) || /[B-DF-HJ-NP-TV-XZ]{6}/.test(part);
  });
}

const STAND_IN =
  /example|sample|placeholder|change.?(?:me|this|it)|replace|redacted|dummy|insecure|not.?a?.?real|(?:\b|_)(?:your|fake|mock|todo)|x{5}|\*{3}|\.{3}|…|(.)\1{7}/i;

export function isPlaceholder(value: string): boolean {
  return STAND_IN.test(value);
}

const PLAIN_VALUES: readonly RegExp[] = [
  // Nothing, a variable as it was written, or a mask.
  /^(?:|\$\{?[A-Z_][A-Z\d_]*\}?|\*{3})$/,
  // A number, a size, a duration or a version.
  /^-?\d{1,7}(?:\.\d{1,6})?(?:%|ms|[smhd]|[kKMGT]i?[bB]?)?$/,
  /^v?\d{1,4}(?:\.\d{1,6}){0,3}(?:-(?:alpha|beta|rc|next|canary|dev|alpine|slim)[.\d]{0,6})?$/,
  /^(?:true|false|yes|no|on|off|null|none|auto|always|never|default|latest|all|enabled|disabled)$/i,
  /^(?:prod|production|preview|staging|stage|dev|development|test|local|localhost|main|master|beta|next|debug|info|warn|error)$/i,
  // An image with its tag.
  /^[a-z][a-z\d./_-]{0,200}:(?:latest|stable|v?\d{1,3}(?:\.\d{1,6}){0,3}(?:-[a-z]{1,12}[.\d]{0,6})?)$/,
  /^[a-z\d][a-z\d.:_-]{0,100}\/[a-z\d./_-]{1,200}(?::[\w.-]{1,50}|@sha256:[a-f\d]{64})$/,
  // A cloud's region, and the platform of an image.
  /^(?:[a-z]{2}-[a-z]{4,9}-?\d[a-z]?|linux\/(?:amd|arm)64)$/,
];

const REVISION_NAME = /^(?:tag|sha|commit|rev|revision|digest|version|image|ref|id|oid)$/;
const PLAIN_NAME =
  /^(?:name|names|namespace|app|team|tier|owner|org|repo|repository|branch|base|head|target|source|src|dest|env|environment|stage|region|zone|host|hostname|domain|type|kind|class|mode|method|level|state|status|event|format|policy|strategy|platform|registry|access|labels?|assignees?|reviewers?|title|body|message|description|comment|reason|cause|query|path|file|dir|push|default|email|user|username|dbname|database|sslmode)$/;
const PATH_OR_ADDRESS = /^(?:@?(?:\.{0,2}|~)\/[\w./-]*|@[\w-]+\.[a-z]{2,5}|[a-z][a-z\d+]*:\/\/\S+)$/;

export function isPlainValue(value: string): boolean {
  return PLAIN_VALUES.some((shape) => shape.test(value));
}

/** Whether `name=value` may be shown. The value may still be a text or an address that has a secret inside it. */
export function isHarmless(name: string, value: string): boolean {
  if (isSecretName(name)) return /^(?:|true|false|null)$/.test(value);
  if (isPlainValue(value)) return true;
  const last = wordsOf(name).at(-1) ?? "";
  if (REVISION_NAME.test(last) && /^[a-z\d./:@_-]+$/.test(value)) return true;
  const isNamedPlainly = PLAIN_NAME.test(last) || REVISION_NAME.test(last) || name.startsWith("alias.");
  if (isNamedPlainly && /\s/.test(value)) return true;
  return (isNamedPlainly || PATH_OR_ADDRESS.test(value)) && !hasRandomPart(value.replace(/:\/\/[^/]*@/, ""), 12);
}
