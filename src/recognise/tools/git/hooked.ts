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

/** The last of `--verify` and `--no-verify` counts, so this one goes where the options end. */
function withVerify({ command, args }: Invocation): readonly string[] {
  const ends = args.flatMap((arg, index) => (arg === "--" || arg === "--end-of-options" ? [index] : []));
  const spellings = [...ends, args.length].map((index) => args.toSpliced(index, 0, "--verify"));
  return spellings.find((each) => parsePush({ options: [], command, args: each })?.skipsHooks === false) ?? args;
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
  { skipsHooks, addresses }: Pick<PushCommand, "skipsHooks" | "addresses">,
): PushCommand {
  const unchanged = { cwd: workingDirectory(invocation, call), settings: [], skipsHooks, addresses };
  const isSetting = ({ name }: { name: string }): boolean => name === "-c" || name === "--config-env";
  // A `-c` option wins over the environment, so one that could name the hooks moves there, before tollgate's own.
  const namesHooks = invocation.options.some(
    (each) => isSetting(each) && /^(core\.hookspath|include)/i.test(each.value ?? ""),
  );
  if (!skipsHooks && !namesHooks) return unchanged;
  return {
    ...unchanged,
    args: [
      ...invocation.options.flatMap((option) => (isSetting(option) ? [] : option.words)),
      invocation.command,
      ...(skipsHooks ? withVerify(invocation) : invocation.args),
    ],
    settings: [...configParameters(invocation, call), ...(skipsHooks ? configuredHooksOff(config) : [])],
  };
}
