/** Checked against curl 7.88 and the manual of curl 8. */
import { join } from "node:path";
import { type HttpRequest, httpPatterns, readRequests } from "../http/request";
import type { Line, Syntax, Table } from "../tables/format";
import { readLine } from "../tables/line";
import type { Reading, World } from "../vocabulary";
import { among, isOn, last, values } from "./options";
import { readData, readNamedFile } from "./project";
import { splitWords } from "./words";

const DATA = "-d --data --data-ascii --data-binary --json";
const LOGINS = "-u --user --oauth2-bearer -b --cookie -E --cert --aws-sigv4 --netrc-file";
const REROUTES = "-x --proxy --preproxy --socks4 --socks4a --socks5 --socks5-hostname --resolve --connect-to";

const OPTIONS: Syntax = {
  valued: `${DATA} ${LOGINS} ${REROUTES} --data-raw --data-urlencode -F --form --form-string -T --upload-file -X --request
    -H --header --url --url-query -K --config -Q --quote --mail-from --mail-rcpt --unix-socket --abstract-unix-socket
    --variable -o --output --output-dir -w --write-out -A --user-agent -e --referer -c --cookie-jar -D --dump-header
    -C --continue-at -m --max-time --connect-timeout --retry --retry-delay --retry-max-time --max-redirs --max-filesize
    --limit-rate --rate -r --range -z --time-cond -Y --speed-limit -y --speed-time -P --ftp-port -t --telnet-option
    -U --proxy-user --proxy-header --proxy-cacert --noproxy --cacert --capath --cert-type --key --key-type --pass --ciphers
    --pinnedpubkey --pubkey --tls-max --tlsuser --tlspassword --proto --proto-default --proto-redir --interface
    --local-port --dns-servers --doh-url --request-target --keepalive-time --expect100-timeout --parallel-max --stderr
    --trace --trace-ascii --etag-save --etag-compare --alt-svc --hsts --libcurl --ftp-method --login-options`,
  switches: "--head --get --netrc --netrc-optional --negotiate --next --disable --cert-status --compressed",
  complete: true,
  abbreviations: true,
  help: "-h -V --version -M --manual",
};

/** A config file has one option on each line, with or without its dashes. */
function argumentsIn(config: string): string[] {
  return config.split("\n").flatMap((row) => {
    const [, name, value] = /^\s*([^\s#=:]+|-:)[\s=:]*(.*)$/s.exec(row.trimEnd()) ?? [];
    if (!name) return [];
    return [name.startsWith("-") ? name : `--${name}`, ...(value ? (splitWords(value)?.slice(0, 1) ?? [value]) : [])];
  });
}

/** The arguments that curl takes from its config files. Undefined if one that was named cannot be read. */
function configured(line: Line, world: World): string[] | undefined {
  const { env, args } = line;
  const usual = among(args[0], "-q --disable")
    ? undefined
    : readData(join(env.CURL_HOME ?? env.HOME ?? "/", ".curlrc"), String, world);
  const named = values(line, "-K --config").map((file) => readNamedFile(file, line, world));
  const texts = [...(typeof usual === "string" ? [usual] : []), ...named];
  return texts.every((text) => typeof text === "string") ? texts.flatMap(argumentsIn) : undefined;
}

/** The file that an option's value names, if it does. */
function fileIn([name, value]: [string, string]): string | undefined {
  if (among(name, "T upload-file")) return value === "." ? "-" : value;
  if (among(name, "F form")) return /^[^=]*=[@<]"?([^;"]*)/.exec(value)?.[1];
  if (name === "data-urlencode") return /^[^=@]*@(.*)/s.exec(value)?.[1];
  return among(name, "d data data-ascii data-binary json") ? /^@(.*)/s.exec(value)?.[1] : undefined;
}

function methodOf(line: Line, hasBody: boolean): string {
  // These send mail, or give commands to an FTP or SFTP server.
  if (last(line, "--mail-rcpt -Q --quote")) return "PUT";
  const usual = last(line, "-T --upload-file") ? "PUT" : hasBody && !isOn(line, "-G --get") ? "POST" : "GET";
  return last(line, "-X --request") ?? usual;
}

function requestsOf(line: Line): HttpRequest[] {
  const parts = line.options.filter(([name]) => /^(d|data.*|json|F|form.*|T|upload-file)$/.test(name));
  const headers = values(line, "-H --header");
  const request = {
    method: methodOf(line, parts.length > 0),
    headers,
    data: parts.filter((part) => fileIn(part) === undefined).map(([, value]) => value),
    files: parts.flatMap((part) => fileIn(part) ?? []),
    // Headers are kept in a file so that their secrets stay off the command line.
    logsIn:
      !!last(line, `${LOGINS} -n --netrc --netrc-optional --negotiate`) || headers.some((each) => each.startsWith("@")),
    socket: last(line, "--unix-socket"),
    isRerouted: !!last(line, REROUTES),
  };
  return [...line.words, ...values(line, "--url")].map((url) => ({ ...request, url }));
}

function readCurl(typed: Line, world: World): Reading {
  const more = configured(typed, world);
  if (!more) {
    const describe = () => ({ lines: ["Its config file cannot be read, so it may make any request."] });
    return { operations: [{ pattern: "http-write", directory: typed.cwd, describe }] };
  }
  // `--expand-url` is `--url` with variables in it.
  const args = [...more, ...typed.args].map((arg) => arg.replace(/^--expand-/, "--"));
  // `--next` starts a request with options of its own.
  const breaks = readLine({ ...typed, args }, OPTIONS).tokens.filter(
    ({ kind, text }) => kind === "option" && among(text, "-: --next"),
  );
  const starts = [0, ...breaks.map(({ index }) => index + 1)];
  const lines = starts.map((start, at) => readLine({ ...typed, args: args.slice(start, starts[at + 1]) }, OPTIONS));
  return readRequests(lines.flatMap(requestsOf), typed, world);
}

export const curl: Table = {
  names: ["curl"],
  agentOnly: true,
  options: OPTIONS,
  secrets: [
    { options: "-u --user -U --proxy-user --oauth2-bearer -b --cookie -E --cert --pass --tlspassword --variable" },
  ],
  read: readCurl,
  patterns: httpPatterns(
    "curl -X DELETE https://api.acme.test/volumes/7",
    "curl -H 'Authorization: Bearer x' -d user=7 https://api.acme.test/notify",
  ),
  passes: [
    "curl -fsSL -H 'Authorization: Bearer x' https://api.acme.test/me",
    "curl -d q=shop https://api.acme.test/search",
    `curl -u ada:x --json '{"query":"{ me { id } }"}' https://api.acme.test/graphql`,
  ],
};
