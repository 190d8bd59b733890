/** Real network clients run only in a network namespace that has nothing but loopback. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Sandbox, SYSTEM_PATH, until } from "./sandbox";

const find = (program: string) => Bun.which(program, { PATH: SYSTEM_PATH }) ?? program;
const IS_ROOT = process.getuid?.() === 0;
const UNSHARE = [find("unshare"), "--net", "--mount", ...(IS_ROOT ? [] : ["--map-root-user"])];

export const CAN_ISOLATE =
  ["unshare", "nsenter", "ip"].every((program) => find(program) !== program) &&
  Bun.spawnSync([...UNSHARE, "true"]).success;

/** From now on the sandbox starts its commands in a namespace of its own, in which `hosts` are names for loopback. */
export async function isolate(box: Sandbox, ...hosts: string[]) {
  const file = box.write("hosts", `127.0.0.1 localhost ${hosts.join(" ")}\n`);
  const ready = join(box.root, "isolated");
  const script = `ip link set lo up && mount --bind ${file} /etc/hosts && touch ${ready} && exec sleep 3600`;
  const { child } = box.start([...UNSHARE, "sh", "-c", script], { env: { PATH: SYSTEM_PATH }, timeout: 3_600_000 });
  await until(() => existsSync(ready));
  const asSameUser = IS_ROOT ? [] : ["--user", "--preserve-credentials"];
  box.prefix = [find("nsenter"), `--target=${child.pid}`, "--net", "--mount", ...asSameUser, "--wd=."];
  return box;
}

/** For a server that refuses to run as root. It sees itself as another user, and keeps its access to the sandbox. */
export const AS_ORDINARY_USER = [find("unshare"), "--map-user=1000", "--map-group=1000"];
