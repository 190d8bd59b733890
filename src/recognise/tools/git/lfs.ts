/** `git lfs push` uploads files without pushing a ref. During a push, git-lfs's hook runs `git lfs pre-push` instead. */
import type { Operation } from "../../vocabulary";
import { type Config, value } from "./config";
import { type Context, directoryOf } from "./invocation";
import { describeRemote } from "./remote";

export function lfsPush(context: Context, config: Config = []): Operation[] {
  const { args } = context.invocation;
  const [command, name] = args.filter((arg) => !arg.startsWith("-"));
  const sendsNothing = args.some((arg) => ["--dry-run", "-d", "--help", "-h"].includes(arg));
  if (command !== "push" || name === undefined || sendsNothing) return [];
  const keys = ["lfs.pushurl", "lfs.url", `remote.${name}.lfspushurl`, `remote.${name}.lfsurl`];
  const server = keys.map((key) => value(config, key)).find(Boolean);
  const remote = server ? { name, urls: [server] } : describeRemote(name, config, undefined, context);
  const directory = directoryOf(context.invocation, context.call);
  return [{ pattern: "git-lfs-push", directory, remote: remote ?? { urls: [] }, agentOnly: true }];
}
