/** ssh and the programs that copy files through it. Checked against OpenSSH 9 and rsync 3. */

import { resolve } from "node:path";
import { isStandardInput } from "../../os/paths";
import { sha256 } from "../../os/text";
import { type Input, operationFor, type Write, writesOfLine, writesOfSession } from "../servers/remote-command";
import { type Destination, serverAt } from "../servers/ssh-config";
import type { Line, Syntax, Table, TablePattern } from "../tables/format";
import { readLine } from "../tables/line";
import type { Reading, World } from "../vocabulary";
import { among, isOn, last, values } from "./options";
import { readPlainText } from "./project";
import { splitWords } from "./words";

const SSH_OPTIONS: Syntax = {
  valued: "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w",
  complete: true,
  endAt: 1,
};
/** With one of these, ssh runs no command. It opens a tunnel, talks to its own master or prints something. */
const NO_COMMAND = "-N -W -O -Q -G -V";
/** git's own transport. A push has been judged as a push by then. */
const GIT_TRANSPORT =
  /^([\w./-]*\/)?git[- ](upload-pack|receive-pack|upload-archive|lfs-\w+) ('[^']*'|[\w./~-]+)( \w+)?$/;
const SFTP_READS = "get mget reget ls dir lls cd lcd pwd lpwd lmkdir df help ? version progress bye exit quit";

function patterns(deleteExamples: readonly string[], writeExamples: readonly string[]): TablePattern[] {
  const all = [
    { id: "ssh-delete", summary: "deleting files, containers or data on a server", examples: deleteExamples },
    {
      id: "ssh-write",
      summary: "an upload, a session, or a command that is not a known read",
      examples: writeExamples,
    },
  ];
  return all.filter(({ examples }) => examples.length > 0);
}

/** `port` is the option for the port, which differs between the programs. */
function destinationOf(address: string, line: Line, port: string): Destination {
  const named = { Port: port, ProxyJump: "-J", ...(line.tool === "ssh" && { User: "-l" }) };
  const settings = Object.entries(named).flatMap(([name, option]) =>
    values(line, option).map((value) => `${name} ${value}`),
  );
  return { address, settings: [...settings, ...values(line, "-o")], config: last(line, "-F") };
}

function reading(writes: readonly Write[], destination: Destination, line: Line, world: World): Reading {
  const operations = operationFor("ssh", writes, line.cwd);
  return { operations: operations.map((each) => ({ ...each, target: serverAt(destination, line, world).target })) };
}

/** Nobody else can run a command again that was given its input through a pipe. An approval is for the `text` that was read. */
function withInput({ operations = [] }: Reading, text = ""): Reading {
  return { operations: operations.map((operation) => ({ ...operation, needsInput: true, covers: sha256(text) })) };
}

/** The input for a server on this machine is left alone. */
function inputFor(destination: Destination, line: Line, world: World): ReturnType<Input> {
  const isLocal = serverAt(destination, line, world).target.local;
  return (isLocal ? undefined : line.stdin?.()) ?? { text: "", problem: "was not read" };
}

function readSsh(line: Line, world: World): Reading {
  const [address, ...words] = line.words;
  if (address === undefined || last(line, NO_COMMAND) !== undefined) return {};
  const destination = destinationOf(address, line, "-p");
  const server = words.length > 0 ? undefined : serverAt(destination, line, world);
  const command = server ? server.command : words.join(" ");
  if (command && GIT_TRANSPORT.test(command)) return {};
  // The account of a git host has no shell, and only says hello.
  if (!command && server?.user === "git") return {};
  let input: ReturnType<Input> | undefined;
  const stdin: Input = () => {
    input ??= inputFor(destination, line, world);
    return input;
  };
  const writes = command
    ? writesOfLine(command, undefined, stdin)
    : writesOfSession("It opens a session, which can run any command.", stdin);
  const found = reading(writes, destination, line, world);
  return input || /(^|\s)-$|\b(cat *>|tee )/.test(command ?? "") ? withInput(found, input?.text) : found;
}

/** The server in `user@host:path`, `host::module` or an address with a scheme. Undefined for a local path. */
function serverIn(operand = ""): string | undefined {
  return /^(scp|sftp|rsync):\/\//.test(operand) ? operand : /^((?:[^/:]*@)?(?:\[[^\]/]+\]|[^/:]+)):/.exec(operand)?.[1];
}

function readScp(line: Line, world: World): Reading {
  const address = line.words.length > 1 ? serverIn(line.words.at(-1)) : undefined;
  const why = `It uploads to ${line.words.at(-1)}.`;
  return address ? reading([{ why }], destinationOf(address, line, "-P"), line, world) : {};
}

function writesOfBatch(batch: string): Write[] {
  const commands = batch.split("\n").map((each) => /^[\s@-]*(\S*)/.exec(each)?.[1]?.toLowerCase() ?? "");
  return commands
    .filter((name) => name && !name.startsWith("#") && !among(name, SFTP_READS))
    .map((name) => ({ why: `It runs sftp's ${name}.`, deletes: among(name, "rm rmdir") }));
}

function readSftp(line: Line, world: World): Reading {
  const [first, local] = line.words;
  if (first === undefined) return {};
  const destination = destinationOf(serverIn(first) ?? first, line, "-P");
  const file = last(line, "-b") ?? "-";
  if (!isStandardInput(file)) {
    const batch = readPlainText(resolve(line.cwd, file), world);
    const writes = batch !== undefined ? writesOfBatch(batch) : [{ why: `${file} cannot be read.` }];
    return reading(writes, destination, line, world);
  }
  // Given a file, sftp downloads it and ends. Given a directory, it opens a session there.
  const namesFile = serverIn(first) !== undefined && /[^/:]\.\w+$/.test(first.replace(/^(\w+:\/\/[^/]*|[^:]*:)/, ""));
  if (local !== undefined || namesFile) return {};
  const { text, problem } = inputFor(destination, line, world);
  const writes = problem ? [{ why: `It takes commands from standard input, which ${problem}.` }] : writesOfBatch(text);
  return withInput(reading(writes, destination, line, world), text);
}

function readRsync(line: Line, world: World): Reading {
  const addresses = line.words.map(serverIn);
  const address = addresses.findLast(Boolean);
  if (address === undefined || isOn(line, "--server")) return {};
  const [, ...shell] = splitWords(last(line, "-e --rsh") ?? line.env.RSYNC_RSH ?? "") ?? [];
  const destination = destinationOf(address, readLine({ ...line, tool: "ssh", args: shell }, SSH_OPTIONS), "-p");

  const has = (option: RegExp): boolean => line.options.some(([name]) => option.test(name));
  const isUpload = line.words.length > 1 && addresses.at(-1) !== undefined;
  const writes: Write[] = [];
  if (isUpload) writes.push({ why: `It uploads to ${line.words.at(-1)}.` });
  if (has(isUpload ? /^del(ete|$)/ : /^remove-s/))
    writes.push({ why: "It deletes files on the server.", deletes: true });
  if (has(/^(n|dry-run|list-only)$/)) writes.length = 0;
  // This is a command for the server's shell, which ends in the rsync to run there.
  const program = last(line, "--rsync-path");
  if (program) writes.push(...writesOfLine(program.replace(/\S*rsync\s*$/, "true")));
  return { ...reading(writes, destination, line, world), transports: ["ssh-*"] };
}

export const ssh: Table = {
  names: ["ssh"],
  agentOnly: true,
  options: SSH_OPTIONS,
  read: readSsh,
  patterns: patterns(["ssh web.acme.test 'rm -r /srv/shop'"], ["ssh deploy@web.acme.test systemctl restart shop"]),
  passes: [
    "ssh web.acme.test 'tail /var/log/shop.log | grep ERROR'",
    "ssh -NL 5433:db:5432 web.acme.test",
    "ssh -T git@code.acme.test",
  ],
};

export const scp: Table = {
  names: ["scp"],
  agentOnly: true,
  options: { valued: "-c -D -F -i -J -l -o -P -S -X", complete: true },
  read: readScp,
  patterns: patterns([], ["scp -r dist deploy@web.acme.test:/srv/shop"]),
  passes: ["scp web.acme.test:/var/log/shop.log .", "scp notes.txt ./a:b"],
};

export const sftp: Table = {
  names: ["sftp"],
  agentOnly: true,
  options: { valued: "-B -b -c -D -F -i -J -l -o -P -R -S -s -X", complete: true },
  read: readSftp,
  patterns: patterns([], ["sftp -b upload.txt deploy@web.acme.test"]),
  passes: ["sftp web.acme.test:/var/log/shop.log"],
};

export const rsync: Table = {
  names: ["rsync"],
  agentOnly: true,
  options: {
    valued: `-e --rsh --rsync-path -f --filter --exclude --include --exclude-from --include-from --files-from -B
      --block-size -T --temp-dir -M --remote-option -@ --modify-window --backup-dir --suffix --chmod --chown --usermap
      --groupmap --copy-as --compare-dest --copy-dest --link-dest --partial-dir --max-delete --max-size --min-size
      --max-alloc --timeout --contimeout --bwlimit --port --address --sockopts --password-file --log-file
      --log-file-format --out-format --outbuf --info --debug --stderr --iconv --protocol --checksum-choice --cc
      --checksum-seed --compress-choice --zc --compress-level --zl --skip-compress --stop-after --stop-at --read-batch
      --write-batch --only-write-batch --early-input`,
    complete: true,
  },
  read: readRsync,
  patterns: patterns(
    ["rsync -a --delete dist/ web.acme.test:/srv/shop/"],
    ["rsync -az dist/ web.acme.test:/srv/shop/"],
  ),
  passes: [
    "rsync -a web.acme.test:/var/log/ logs/",
    "rsync -an dist/ web.acme.test:/srv/",
    "rsync -a --delete dist/ ../site/",
  ],
};
