/** The options and operands of a command line that hold a secret, as far as that can be told without its grammar. */
import { isSecretName } from "./names";
import { isPlainValue } from "./values";

interface Client {
  programs: RegExp;
  options: readonly string[];
  /** Without a value attached the option asks for the password, and the next word is something else. */
  onlyAttached?: boolean;
}

/** Clients that are often started by another command, such as `ssh` or `kubectl exec`. */
const CLIENTS: readonly Client[] = [
  { programs: /^(?:mysql|mariadb)[a-z-]*$/, options: ["-p"], onlyAttached: true },
  { programs: /^(?:sshpass|login|mongo(?:sh|dump|restore|import|export)?|cqlsh|cypher-shell)$/, options: ["-p"] },
  { programs: /^(?:redis|valkey)-cli$/, options: ["-a"] },
  { programs: /^(?:sqlcmd|bcp|mosquitto_pub)$/, options: ["-P"] },
  { programs: /^ldap[a-z]+$/, options: ["-w"] },
  { programs: /^curl$/, options: ["-u", "-U", "-b", "--user", "--proxy-user"] },
];

const SWITCH = /^--(?:no|with|without|use|skip|ask|show|keep|reset|generate|manage|enable|disable)-/;
const NAME = /^[\w/:.@-]{1,200}$/;

function isSecretOption(word: string): boolean {
  if (word === "--value") return true;
  return /^(?:--|-[a-z]{3})/.test(word) && NAME.test(word) && !SWITCH.test(word) && isSecretName(word);
}

/** `put API_KEY value`, and Redis's `config set requirepass value`, `hset user password value` and `AUTH value`. */
function followsSecretName(words: readonly string[], index: number): boolean {
  const [verb = "", name = "", value = ""] = [words[index - 2], words[index - 1], words[index]];
  if (name.startsWith("-") || !NAME.test(name) || /^-|=|^to$/i.test(value) || isPlainValue(value)) return false;
  const isSet = /(?:^|:)(?:set|put)$/i.test(verb) && !/^secrets?$/.test(name);
  const isField = /^hm?set$/i.test(words[index - 3] ?? "");
  return (isSet || isField || (/^[A-Z][A-Z\d_]+$/.test(name) && /\d/.test(value))) && isSecretName(name);
}

/** For each word, the position from which it is a secret. Undefined where the words around it do not say so. */
export function secretStarts(words: readonly string[]): (number | undefined)[] {
  const clients = new Set<Client>();
  return words.map((word, index) => {
    const previous = words[index - 1] ?? "";
    // In `-sSu`, the last letter is the option that takes the next word.
    const lastOption = previous.replace(/^-[a-zA-Z]{1,3}(?=[a-zA-Z]$)/, "-");
    for (const { options, onlyAttached } of clients) {
      if (!onlyAttached && options.includes(lastOption)) return 0;
      const option = options.map((each) => (each.length > 2 ? `${each}=` : each)).find((each) => word.startsWith(each));
      if (option && word.length > option.length) return option.length;
    }
    if ((isSecretOption(previous) && !word.startsWith("--")) || followsSecretName(words, index)) return 0;
    const equals = word.indexOf("=");
    if (equals > 0 && isSecretOption(word.slice(0, equals))) return equals + 1;

    const program = word.slice(word.lastIndexOf("/") + 1);
    for (const client of CLIENTS) if (client.programs.test(program)) clients.add(client);
    return undefined;
  });
}
