/** Checked against ansible-core 2.20. */
import { resolve } from "node:path";
import { withTilde } from "../../os/paths";
import { operationFor, type Write, writesOfLine } from "../servers/remote-command";
import type { Line, Table, TablePattern } from "../tables/format";
import { anyIsOn } from "../tables/match";
import { isLoopback } from "../targets/local";
import type { Reading, Target, World } from "../vocabulary";
import { among, last, values } from "./options";
import { field, readData, text } from "./project";

const RUNS_NOTHING = "-C --check --syntax-check --list-hosts --list-tasks --list-tags --version";
const READING_MODULES =
  "ping win_ping setup gather_facts debug stat slurp fetch find getent assert wait_for_connection";
/** With any of these, a play that runs on this machine may still reach others: roles, includes, and modules for APIs. */
const MAY_REACH_OUT =
  /\b(roles|include\w*|import_\w+|collections|delegate_to|add_host|uri|k8s|helm|(ec2|aws|s3|gcp|azure)\w*):|^[\s-]*(?!ansible\.(builtin|posix)\.)\w+\.\w+\.\w+:/m;

function configuredInventory({ cwd, env }: Line, world: World): string | undefined {
  const { parse } = require("ini") as typeof import("ini");
  const files = [env.ANSIBLE_CONFIG || [], "ansible.cfg", `${env.HOME}/.ansible.cfg`].flat();
  const config = files.map((file) => readData(resolve(cwd, file), parse, world)).find(Boolean);
  return env.ANSIBLE_INVENTORY || text(field(config, "defaults"), "inventory");
}

/** An inventory with a comma is a list of hosts, and any other is a path. */
function target(line: Line, world: World): Target {
  const given = values(line, "-i --inventory --inventory-file");
  const inventories = given.length > 0 ? given : [configuredInventory(line, world) ?? []].flat();
  const places = inventories.flatMap((each) =>
    each.includes(",") ? each.split(",").filter(Boolean) : withTilde(resolve(line.cwd, each)),
  );
  const hosts = last(line, "-l --limit") ?? (line.tool === "ansible" ? line.words[0] : undefined);
  return {
    name: places.join("+") || "default",
    ...(places.length === 0 && { implicit: true }),
    ...(hosts && { alias: hosts, details: `hosts ${hosts}` }),
  };
}

function moduleOf(line: Line): string {
  return (last(line, "-m --module-name") ?? "command").replace(/^ansible\.(builtin|legacy|windows)\./, "");
}

function staysOnThisMachine(line: Line, { name, alias }: Target, world: World): boolean {
  const namesLoopback = [name, alias].some((hosts) => hosts?.split(/[+,]/).every(isLoopback));
  if (line.tool === "ansible") return namesLoopback && !MAY_REACH_OUT.test(`${moduleOf(line)}:`);
  return line.words.every((playbook) => {
    const plays = readData(resolve(line.cwd, playbook), String, world);
    if (typeof plays !== "string" || MAY_REACH_OUT.test(plays)) return false;
    const hosts = [...plays.matchAll(/\bhosts:[ \t]*["']?([^\s"']*)/g)].map(([, host = ""]) => host);
    return namesLoopback || (hosts.length > 0 && hosts.every(isLoopback));
  });
}

function writesOfModule(line: Line): Write[] {
  const [module, args = ""] = [moduleOf(line), last(line, "-a --args")];
  if (among(module, READING_MODULES) || /_(info|facts)$/.test(module)) return [];
  if (among(module, "command shell raw")) return writesOfLine(args);
  return [{ why: `It runs the module ${module}.`, deletes: /\bstate\W+(absent|removed)\b/.test(args) }];
}

function read(line: Line, world: World): Reading {
  if (line.words.length === 0) return {};
  const place = target(line, world);
  const local = staysOnThisMachine(line, place, world);
  const writes = line.tool === "ansible" ? writesOfModule(line) : [{ why: "A playbook can change any of its hosts." }];
  const operations = anyIsOn(line, RUNS_NOTHING) ? [] : operationFor("ansible", writes, line.cwd);
  return {
    operations: operations.map((operation) => ({ ...operation, target: { ...place, local } })),
    // A play for this machine needs no ssh, so one that it starts anyway is judged by itself.
    ...(!local && { transports: ["ssh-*"] }),
  };
}

const PATTERNS: readonly TablePattern[] = [
  {
    id: "ansible-delete",
    summary: "a single task that deletes something",
    examples: ["ansible web -m file -a 'path=/srv/shop state=absent'"],
  },
  {
    id: "ansible-write",
    summary: "running a playbook, or a single task that is not a known read",
    examples: ["ansible-playbook -i hosts site.yml", "ansible web -a 'systemctl restart shop'"],
  },
];

export const ansible: Table = {
  names: ["ansible", "ansible-playbook"],
  agentOnly: true,
  options: {
    style: "argparse",
    abbreviations: true,
    complete: true,
    valued: `-i --inventory --inventory-file -l --limit -m --module-name -a --args -e --extra-vars -t --tags --skip-tags
      --tree -u --user -c --connection -f --forks -T --timeout -B --background -P --poll -M --module-path --private-key
      --key-file --become-method --become-user --become-password-file --become-pass-file --connection-password-file
      --conn-pass-file --vault-id --vault-password-file --vault-pass-file --ssh-common-args --ssh-extra-args
      --sftp-extra-args --scp-extra-args --start-at-task --playbook-dir --task-timeout`,
    switches: `${RUNS_NOTHING} --become --step`,
    help: "-h",
  },
  secrets: [{ settings: "-e --extra-vars" }],
  read,
  patterns: PATTERNS,
  passes: ["ansible-playbook -i hosts site.yml --check --diff", "ansible all -m ping", "ansible web -a uptime"],
};
