/** Spells a push so that git runs the `pre-push` hook of tollgate's choosing, and otherwise does the same. */
import type { Call, PushCommand } from "../../vocabulary";
import { cut } from "../words";
import type { Config } from "./config";
import { type Context, type Invocation, workingDirectory } from "./invocation";
import { parsePush } from "./push";

/** `key=value` as an entry of GIT_CONFIG_PARAMETERS, in which git hands its `-c` options on. */
export function configParameter(setting: string): string {
  return `'${setting.replaceAll("'", "'\\''")}'`;
}

/** The command's `-c` and `--config-env` options, as entries of GIT_CONFIG_PARAMETERS. */
export function configParameters({ options }: Invocation, call: Call): string[] {
  return options.flatMap(({ name, value = "" }) => {
    if (name === "-c") return configParameter(value);
    if (name !== "--config-env") return [];
    const [key, variable = ""] = cut(value, "=");
    return configParameter(`${key}=${call.env[variable] ?? ""}`);
  });
}

/** The last mention of an option counts, so the new ones go where the options end. */
function withOptions({ command, args }: Invocation, added: readonly string[]): readonly string[] {
  const ends = args.flatMap((arg, index) => (arg === "--" || arg === "--end-of-options" ? [index] : []));
  // A `--` can also be the value of an option. It ends them if `--dry-run` in front of it is read as an option.
  const end = ends.find((index) => !parsePush({ options: [], command, args: args.toSpliced(index, 0, "--dry-run") }));
  return args.toSpliced(end ?? args.length, 0, ...added);
}

/** Newer git also takes hooks from its config. With `--verify` added, those must be switched off one by one. */
function configuredHooksOff(config: Config): string[] {
  return config.flatMap(([key, event]) => {
    const isPrePush = /^hook\..+\.event$/.test(key) && event === "pre-push";
    return isPrePush ? configParameter(key.replace(/event$/, "enabled=false")) : [];
  });
}

export function hookedCommand(
  { invocation, call }: Context,
  config: Config,
  { skipsHooks, addresses, mirror }: Pick<PushCommand, "skipsHooks" | "addresses"> & { mirror: boolean },
): PushCommand {
  const unchanged = { cwd: workingDirectory(invocation, call), settings: [], skipsHooks, addresses };
  const isSetting = ({ name }: { name: string }): boolean => name === "-c" || name === "--config-env";
  // A `-c` option wins over the environment, so one that could name the hooks moves there, before tollgate's own.
  const namesHooks = invocation.options.some(
    (each) => isSetting(each) && /^(core\.hookspath|include)/i.test(each.value ?? ""),
  );
  // git hides a mirror's deletions from the hook. With `--prune` it makes the same deletions and shows them.
  const added = [...(skipsHooks ? ["--verify"] : []), ...(mirror ? ["--prune"] : [])];
  if (added.length === 0 && !namesHooks) return unchanged;
  return {
    ...unchanged,
    args: [
      ...invocation.options.flatMap((option) => (isSetting(option) ? [] : option.words)),
      invocation.command,
      ...withOptions(invocation, added),
    ],
    settings: [...configParameters(invocation, call), ...(skipsHooks ? configuredHooksOff(config) : [])],
  };
}
