/** Why an agent would not run a hook that is registered. Each follows what the agent's own source does. */
import * as v from "valibot";
import { type Protocol, settingsFile } from "../../agents/protocols/protocol";
import { exampleTools, type Registered, readJson, registeredFor } from "../../agents/protocols/registered";
import { ancestors } from "../../os/directories";
import { attempt } from "../../os/errors";
import { readText } from "../../os/files";
import { parentOf, withTilde } from "../../os/paths";
import { canonical } from "../../os/quick-files";
import { sha256 } from "../../os/text";

export interface Obstacle {
  /** Follows the agent's name. */
  problem: string;
  fix: string;
  /** The agent asks about it by itself at its next start. */
  isUndecided?: boolean;
}

type Check = (protocol: Protocol, here: string) => Obstacle | undefined;

const CODEX_DEFAULT_SECONDS = 600;

function valueAt(settings: unknown, ...path: string[]): unknown {
  return path.reduce(
    (inner, key) => (v.is(v.record(v.string(), v.unknown()), inner) ? inner[key] : undefined),
    settings,
  );
}

/** Of these files, the last that has the setting decides. */
function switchedOff(
  files: readonly string[],
  path: readonly string[],
  isOff: (value: unknown) => boolean,
): Obstacle | undefined {
  const valueIn = (file: string): unknown => valueAt(readJson(file), ...path);
  const file = files.findLast((each) => valueIn(each) !== undefined);
  if (!file || !isOff(valueIn(file))) return undefined;
  return { problem: `does not run its hook, because of ${path.join(".")}`, fix: `change that in ${withTilde(file)}` };
}

function allHooksDisabled(...files: string[]): Obstacle | undefined {
  return switchedOff(files, ["disableAllHooks"], (value) => value === true);
}

/** A hash of the hook's definition, as JSON with sorted keys. */
function codexHash({ hook, matcher }: Registered): string {
  const { command, statusMessage, timeout = CODEX_DEFAULT_SECONDS } = hook;
  const hooks = [{ async: false, command, statusMessage, timeout, type: "command" }];
  return `sha256:${sha256(JSON.stringify({ event_name: "pre_tool_use", hooks, matcher }))}`;
}

const codex: Check = (protocol) => {
  const file = `${protocol.directory()}/config.toml`;
  const config = attempt(() => Bun.TOML.parse(readText(file) ?? ""));
  const feature = ["hooks", "codex_hooks"].find((name) => valueAt(config, "features", name) === false);
  if (feature)
    return {
      problem: `does not run its hook, because of features.${feature}`,
      fix: `change that in ${withTilde(file)}`,
    };
  const places = [settingsFile(protocol), `${canonical(protocol.directory())}/${protocol.file}`];
  const isTrusted = (entry: Registered): boolean =>
    places.some((place) => {
      const state = valueAt(config, "hooks", "state", `${place}:pre_tool_use:${entry.position.join(":")}`);
      return valueAt(state, "trusted_hash") === codexHash(entry) && valueAt(state, "enabled") !== false;
    });
  const handlers = typeof protocol.registration === "function" ? [] : protocol.registration.handlers;
  const entries = handlers.flatMap((each) =>
    exampleTools(each).flatMap((tool) => registeredFor(protocol, each.event, tool)),
  );
  if (entries.every(isTrusted)) return undefined;
  return {
    problem: "does not run its hook until you trust it",
    fix: "start Codex, type /hooks, and trust and enable tollgate's",
  };
};

/** By the longest rule that covers the folder. Undefined if none does. */
function geminiTrusts(protocol: Protocol, here: string): boolean | undefined {
  const { GEMINI_RESTRICTED_MODE, GEMINI_CLI_TRUST_WORKSPACE, GEMINI_CLI_TRUSTED_FOLDERS_PATH } = process.env;
  if (GEMINI_RESTRICTED_MODE === "true" || GEMINI_CLI_TRUST_WORKSPACE === "false") return false;
  const isChecked = valueAt(readJson(settingsFile(protocol)), "security", "folderTrust", "enabled") !== false;
  if (GEMINI_CLI_TRUST_WORKSPACE === "true" || !isChecked) return true;
  const rules = readJson(GEMINI_CLI_TRUSTED_FOLDERS_PATH || `${protocol.directory()}/trustedFolders.json`);
  const [longest] = Object.entries(rules ?? {})
    .filter(([path, level]) => ancestors(here).includes(canonical(level === "TRUST_PARENT" ? parentOf(path) : path)))
    .sort(([a], [b]) => b.length - a.length);
  return longest && longest[1] !== "DO_NOT_TRUST";
}

const gemini: Check = (protocol, here) => {
  const files = [settingsFile(protocol), `${here}/.gemini/settings.json`];
  const trusts = geminiTrusts(protocol, here);
  const untrusted = {
    problem: `loads no hooks in ${withTilde(here)}, which it does not trust`,
    fix: "start Gemini CLI here and trust the folder, when it asks or with /permissions",
    isUndecided: trusts === undefined,
  };
  return (
    switchedOff(files, ["hooksConfig", "enabled"], (value) => value === false) ??
    switchedOff(files, ["hooksConfig", "disabled"], (value) => Array.isArray(value) && value.includes("tollgate")) ??
    (trusts ? undefined : untrusted)
  );
};

const CHECKS: Readonly<Record<string, Check>> = {
  claude: (protocol, here) =>
    allHooksDisabled(settingsFile(protocol), `${here}/.claude/settings.json`, `${here}/.claude/settings.local.json`),
  codex,
  gemini,
  copilot: (protocol, here) =>
    allHooksDisabled(settingsFile(protocol)) ??
    allHooksDisabled(
      `${protocol.directory()}/settings.json`,
      `${here}/.github/copilot/settings.json`,
      `${here}/.github/copilot/settings.local.json`,
    ),
};

/** `here` is the canonical directory in which the agent would be started. */
export function obstacleFor(protocol: Protocol, here: string): Obstacle | undefined {
  return CHECKS[protocol.name]?.(protocol, here);
}
