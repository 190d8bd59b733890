/** Checked against the commands of rclone 1.73. Only what it does to a remote, as in `backup:shop/logs`, counts. */

import { resolve } from "node:path";
import { parse as parseIni } from "ini";
import { configHome } from "../../os/paths";
import type { Command, Line, Table } from "../tables/format";
import { localityOfServer } from "../tables/sources";
import type { Operation, Target, World } from "../vocabulary";
import { last } from "./options";
import { field, readData, text } from "./project";

/** `name:bucket/path`. `:s3:bucket` names a backend in place of a remote, and either may have `,setting=value`. */
const REMOTE = /^(:?[\p{L}\p{N}_.+@ -]+)(,(?:"[^"]*"|'[^']*'|[^:])*)?:\/?([^/]*)/u;

function targetAt(path: string, line: Line, world: World): Target {
  const [, name = "", overrides, bucket] = REMOTE.exec(path) ?? [];
  const { env } = line;
  const file = last(line, "--config") ?? env.RCLONE_CONFIG ?? `${configHome(env)}/rclone/rclone.conf`;
  const section = field(readData(resolve(line.cwd, file), parseIni, world), name);
  const setting = (key: string): string | undefined =>
    env[`RCLONE_CONFIG_${name}_${key}`.toUpperCase()] ?? text(section, key);
  const type = name.startsWith(":") ? name.slice(1) : setting("type");
  const given = last(line, `--${type}-endpoint`) ?? env[`RCLONE_${type}_ENDPOINT`.toUpperCase()];
  const server = overrides ? undefined : (given ?? setting("endpoint"));
  return {
    name: `${name}:${bucket}`,
    implicit: name.startsWith(":"),
    ...(type === "local" ? { local: true } : server && localityOfServer(server, line, world)),
  };
}

/** A command that changes the paths which `pick` gives. It is harmless if none of them is on a remote. */
function changing(match: string, pick: (line: Line) => readonly string[]): Command {
  const remotes = (line: Line): string[] => pick(line).filter((path) => REMOTE.test(path));
  const details = (line: Line, world: World): Partial<Operation> => {
    const targets = remotes(line).map((path) => targetAt(path, line, world));
    return { target: targets.find(({ local }) => !local) ?? targets[0] };
  };
  return { match, except: (line) => remotes(line).length === 0, details };
}

function everyPath({ operands }: Line): string[] {
  return operands;
}

/** The destination is the last path. A word after an unknown option may be that path, or the option's value. */
function destinations({ operands, tokens }: Line): string[] {
  const words = tokens.filter(({ kind }) => kind === "word").slice(-operands.length);
  return operands.slice(
    Math.max(
      words.findLastIndex(({ doubtful }) => !doubtful),
      1,
    ),
  );
}

function sources({ operands }: Line): string[] {
  return operands.slice(0, -1);
}

export const rclone: Table = {
  names: ["rclone"],
  agentOnly: true,
  options: {
    valued: "--config --exclude --include -f --filter --bwlimit --log-file --header --s3-endpoint --azureblob-endpoint",
    switches: "-n -v -P --progress -q -u --update -c --checksum -i --interactive --fast-list --read-only",
    help: "-h",
  },
  secrets: [{ options: "--pass --sftp-pass --ftp-pass --webdav-pass --b2-key --azureblob-key --azureblob-sas-url" }],
  unless: "-n --dry-run --read-only",
  reads: {
    verbAt: 0,
    commands: `about|authorize|check|checksum|config|cryptcheck|cryptdecode|gendocs|hashsum|md5sum|sha1sum|listremotes,
      lsd|lsf|lsjson|lsl|ncdu|obscure|selfupdate|size|tree, archive list, backend help|features, rc core/stats`,
  },
  patterns: [
    {
      id: "rclone-delete",
      summary: "deleting on a remote, also by syncing to it or moving from it",
      commands: [
        changing("delete|deletefile|purge|rmdir|rmdirs|cleanup|dedupe|bisync", everyPath),
        changing("sync", destinations),
        changing("move|moveto", sources),
      ],
      examples: ["rclone purge backup:shop", "rclone sync dist site:shop"],
    },
    {
      id: "rclone-write",
      summary: "any other change to a remote, or mounting it for writing",
      writes: true,
      commands: [
        changing("copy|copyto|copyurl|move|moveto|sync, archive create|extract", destinations),
        changing("mkdir|touch|rcat|settier|link|convmv|mount|nfsmount|serve|bisync", everyPath),
      ],
      examples: ["rclone copy dump.sql backup:shop"],
    },
  ],
  passes: ["rclone ls backup:shop", "rclone sync backup:shop copy", "rclone sync dist site:shop --dry-run"],
};
