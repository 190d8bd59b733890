/** Keys that can be told by their shape alone: those that secretlint knows, and the common ones that it lacks. */
import { type Key, secretlintKeys } from "./secretlint";

const SHAPES: readonly (readonly [kind: string, shape: RegExp])[] = [
  ["a Stripe key", /\b[sr]k_live_[A-Za-z\d]{16,250}/g],
  ["a Stripe webhook secret", /\bwhsec_[A-Za-z\d+/]{24,100}/g],
  ["a Google API key", /\bAIza[\w-]{35}(?![\w-])/g],
  ["a Google OAuth secret", /\b(?:GOCSPX-[\w-]{28}|ya29\.[\w.-]{50,2000})/g],
  ["an AWS access key", /\bA[KS]IA[A-Z\d]{16}\b/g],
  ["an Azure key", /(?:AccountKey|SharedAccessKey)=[A-Za-z\d+/]{43,86}=/g],
  ["an Anthropic key", /\bsk-ant-[a-z]{3,5}\d\d-[\w-]{32,200}/g],
  ["an API key", /\bsk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{32,200}|[A-Za-z\d]{32,100}\b)/g],
  ["a PyPI token", /\bpypi-AgE[\w-]{50,1000}/g],
  ["a RubyGems key", /\brubygems_[a-f\d]{48}\b/g],
  ["a Supabase key", /\b(?:sbp_[a-f\d]{40}\b|sb_secret_[\w-]{22,100})/g],
  ["a Netlify token", /\bnf[pc]_[A-Za-z\d]{36}\b/g],
  ["a Fly.io token", /\b(?:fo1_[\w-]{43}|fm2_[A-Za-z\d+/]{100,2000})/g],
  ["a DigitalOcean token", /\bdo[por]_v1_[a-f\d]{64}\b/g],
  ["a GitLab token", /\bgl(?:rt|dt|ptt)-[\w-]{20,128}/g],
  ["an age key", /\bAGE-SECRET-KEY-1[A-Z\d]{58}\b/g],
  ["a Discord webhook", /discord(?:app)?\.com\/api\/webhooks\/\d{17,20}\/[\w-]{60,100}/g],
];

const PRIVATE_KEY_START = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----|PuTTY-User-Key-File-\d:/g;
/** An encrypted key or a PGP key has some lines of headers before its data. */
const LONGEST_HEADERS = 200;

/** A key's data must follow its first line, since code that reads keys has that line too. */
function privateKeys(text: string): Key[] {
  return [...text.matchAll(PRIVATE_KEY_START)].flatMap(({ 0: start, index }) => {
    const [body = ""] = text.slice(index + start.length, index + 3 * LONGEST_HEADERS).split("-----END", 1);
    const [first, second] = body.replace(/\\+[rn]/g, "\n").matchAll(/[A-Za-z\d+/]{40,}/g);
    if (!first || first.index > LONGEST_HEADERS) return [];
    // The first line of data is the same for all OpenSSH keys of one type.
    return [{ kind: "a private key", value: (second ?? first)[0], index }];
  });
}

/** Placeholders of the right shape are included. */
export function findKeys(text: string): Key[] {
  const shaped = SHAPES.flatMap(([kind, shape]) =>
    [...text.matchAll(shape)].map(({ 0: value, index }) => ({ kind, value, index })),
  );
  return [...privateKeys(text), ...secretlintKeys(text), ...shaped];
}
