/** Checked against HTTPie 3. xh takes the same words. */
import { httpPatterns, readRequests } from "../http/request";
import type { Line, Table } from "../tables/format";
import { isLoopback } from "../targets/local";
import type { Reading, World } from "../vocabulary";
import { isOn, last, values } from "./options";

const LOGINS = "-a --auth --bearer --session --session-read-only --cert";
/** An item is a name, the first separator that is not escaped, and a value. */
const ITEM = /^((?:\\.|[^\\:=@])*)(:=@|==@|=@|:@|:=|==|[:=@])(.*)$/s;

function readHttpie(line: Line, world: World): Reading {
  if (isOn(line, "--offline") || line.words.length === 0) return {};
  const hasMethod = line.words.length > 1 && /^[a-z]+$/i.test(line.words[0] ?? "") && line.words[0] !== "localhost";
  const [typed = "", ...words] = line.words.slice(hasMethod ? 1 : 0);
  // `:3000/orders` is short for localhost, and `://host` lets an address be pasted.
  const url = typed
    .replace(/^:\/\//, "")
    .replace(/^:(?=\/|$)/, "localhost")
    .replace(/^:(?=\d)/, "localhost:");
  const items = words.map((word) => ITEM.exec(word) ?? []);
  const having = (separator: RegExp) => items.filter(([, , found = ""]) => separator.test(found));

  const fields = having(/^:?=$/).map(([, name, , value]) => [name, value]);
  const data = [...values(line, "--raw"), ...(fields.length > 0 ? [JSON.stringify(Object.fromEntries(fields))] : [])];
  const files = having(/^(:?=)?@$/).map(([, , , file = ""]) => file.replace(/;type=.*/s, ""));
  const given = hasMethod ? line.words[0]?.toUpperCase() : undefined;
  // Whatever is piped in becomes the body, and makes the request a POST.
  const isLocal = isLoopback(URL.parse(url.includes("://") ? url : `http://${url}`)?.hostname ?? "");
  const takesInput =
    data.length + files.length === 0 && given !== "GET" && !isLocal && !isOn(line, "-I --ignore-stdin");
  const input = takesInput ? line.stdin?.() : undefined;
  if (input?.text || input?.isOpen) files.push("-");

  const query = new URLSearchParams(
    having(/^==$/).map(([, name = "", , value = ""]): [string, string] => [name, value]),
  );
  const request = {
    method: given ?? (data.length + files.length > 0 ? "POST" : "GET"),
    url: query.size > 0 ? `${url}${url.includes("?") ? "&" : "?"}${query}` : url,
    headers: having(/^:@?$/).map(([, name, , value]) => `${name}: ${value}`),
    data,
    files,
    logsIn: last(line, LOGINS) !== undefined,
    usesNetrc: !isOn(line, "--ignore-netrc"),
    isRerouted: last(line, "--proxy") !== undefined,
  };
  return readRequests([request], line, world);
}

export const httpie: Table = {
  names: ["http", "https", "xh", "xhs"],
  agentOnly: true,
  options: {
    valued: `${LOGINS} -A --auth-type --raw --boundary --pretty -s --style --response-charset --response-mime
      --format-options -p --print -P --history-print -o --output --proxy --max-redirects --max-headers --timeout --verify
      --ssl --ciphers --cert-key --cert-key-pass --default-scheme`,
    switches: "--offline --ignore-stdin --ignore-netrc --form --stream",
    complete: true,
    abbreviations: true,
    help: "--version --manual",
  },
  secrets: [{ options: "-a --auth --bearer --cert-key-pass" }],
  read: readHttpie,
  patterns: httpPatterns("http DELETE api.acme.test/volumes/7", "https -a ada:x api.acme.test/notify user=7"),
  passes: ["http api.acme.test/me 'Authorization:Bearer x' page==2", "http --offline PUT api.acme.test/me name=Ada"],
};
