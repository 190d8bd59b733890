/**
 * Runs secretlint's recommended rules. Its own runner is asynchronous, and text is masked in many places that cannot
 * wait, so the rules are called directly. Each of those in use reports before it returns.
 */

export interface Key {
  /** With its article: `a GitHub token`. */
  kind: string;
  value: string;
  /** Where the key, or the name that it is assigned to, starts in the text. */
  index: number;
}

interface Report {
  message: { data: Record<string, string> };
  range: [start: number, end: number];
}

interface Scanner {
  file(source: { content: string; filePath: string; ext: string }): void;
}

interface Rule {
  meta: { id: string };
  create(context: object, options: object): Scanner;
}

const SKIPPED: readonly string[] = [
  // A comment in the text must not switch the search off.
  "filter-comments",
  // These miss Redis and AMQP addresses and report local ones. `urls.ts` covers every scheme.
  "basicauth",
  "database-connection-string",
  // These miss elliptic, encrypted and PGP keys, or need the whole file on disk. `keys.ts` covers them all.
  "privatekey",
  "gcp",
];

const KINDS: Readonly<Record<string, string>> = {
  "1password": "a 1Password token",
  anthropic: "an Anthropic key",
  aws: "an AWS secret key",
  github: "a GitHub token",
  gitlab: "a GitLab token",
  "hashicorp-vault": "a Vault token",
  huggingface: "a Hugging Face token",
  npm: "an npm token",
  openai: "an OpenAI key",
  sendgrid: "a SendGrid key",
};

let scanners: Scanner[] | undefined;
let reported: Key[] = [];

function scannerOf(rule: Rule): Scanner[] {
  const name = rule.meta.id.replace("@secretlint/secretlint-rule-", "");
  if (SKIPPED.includes(name)) return [];
  const kind = KINDS[name] ?? `a ${name.charAt(0).toUpperCase()}${name.slice(1)} token`;
  const context = {
    createTranslator: () => (_: string, data: Record<string, string>) => ({ data }),
    report({ message: { data }, range: [index] }: Report): void {
      reported.push({ kind, value: data.KEY ?? data.TOKEN ?? data.ID ?? data.URL ?? "", index });
    },
  };
  return [rule.create(context, {})];
}

export function secretlintKeys(content: string): Key[] {
  // The rules are loaded on first use, because the pass-through must not pay for them.
  scanners ??= (require("@secretlint/secretlint-rule-preset-recommend") as { rules: Rule[] }).rules.flatMap(scannerOf);
  reported = [];
  for (const scanner of scanners) scanner.file({ content, filePath: "text", ext: "" });
  return reported.filter(({ value }) => value);
}
