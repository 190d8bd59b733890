/** Commands that change a package on the registry without publishing one. npm, pnpm and Yarn name them nearly alike. */
import { patterns } from "../../pattern-rows";
import type { Pattern, Reading } from "../../vocabulary";
import { among, names } from "../options";
import { complete } from "../words";

export const REGISTRY_PATTERNS: readonly Pattern[] = patterns(
  {},
  {
    "npm-dist-tag": [
      "moving or removing a tag such as latest, with npm, pnpm or Yarn",
      "npm dist-tag add shop@1.0.0 latest",
      "pnpm dist-tag rm shop next",
      "yarn npm tag add shop@1.0.0 latest",
    ],
    "npm-deprecate": [
      "deprecating a version, or taking that back",
      "npm deprecate shop@1 old",
      "pnpm undeprecate shop@1",
    ],
    "npm-owner": ["adding or removing an owner", "npm owner add ada shop", "yarn owner remove ada shop"],
    "npm-access": [
      "changing who may read or publish: access, teams, members, trusted publishers and tokens",
      "npm access set status=public shop",
      "npm team add acme:web ada",
    ],
  },
);

/** The first words that make a command a change. Without them, any word does. */
const CHANGES: Readonly<Record<string, readonly [pattern: string, actions?: string]>> = {
  "dist-tag dist-tags tag": ["npm-dist-tag", "add a set s rm r del d remove"],
  "deprecate undeprecate": ["npm-deprecate"],
  "owner owners author": ["npm-owner", "add rm remove"],
  access: ["npm-access", "set grant revoke public restricted 2fa-required 2fa-not-required"],
  team: ["npm-access", "create destroy add rm remove"],
  org: ["npm-access", "set add rm"],
  token: ["npm-access", "create revoke delete rm remove"],
  trust: ["npm-access", "github gitlab circleci revoke"],
};

/** Those that each tool has. To pnpm and Yarn, any other name is a script's. */
const COMMANDS = {
  npm: "dist-tag dist-tags deprecate undeprecate owner author access team org token trust",
  pnpm: "dist-tag dist-tags deprecate undeprecate owner owners access team token",
  yarn: "tag owner access team",
};

/** `--dry-run` does not count: only `deprecate` heeds it, and only from npm 11 on. */
export function registryChange(
  tool: keyof typeof COMMANDS,
  [typed = "", ...words]: readonly string[],
  directory: string,
): Reading {
  const command = tool === "npm" ? unabbreviated(typed) : typed;
  const [, change] = Object.entries(CHANGES).find(([commands]) => among(command, commands)) ?? [];
  if (!change || !among(command, COMMANDS[tool])) return {};
  const [pattern, actions] = change;
  // An option that is not known here may have left its value before the action.
  const changes = actions ? words.slice(0, 2).some((word) => among(word, actions)) : words.length > 0;
  const subject = among(pattern, "npm-dist-tag npm-deprecate") ? words[actions ? 1 : 0] : undefined;
  return changes ? { operations: [{ pattern, directory, subject }] } : {};
}

/** npm takes camel case for a dash, and the start of a name unless another of its commands starts so too. */
function unabbreviated(word: string): string | undefined {
  const typed = word.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return among(typed, "t te a au d de u un o") ? undefined : complete(typed, names(COMMANDS.npm));
}
