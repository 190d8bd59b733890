/** Commands that change a package on the registry without publishing one. npm, pnpm and Yarn name them nearly alike. */
import { readByTable } from "../../tables/engine";
import type { Command, Line, TablePattern } from "../../tables/format";
import type { Call, Operation, Reading, World } from "../../vocabulary";
import { among, last, names, type Parsed } from "../options";
import { complete } from "../words";
import { targetOfSpec } from "./destination";

/** The registry commands that each tool has. pnpm and Yarn take any other name for a script. */
const COMMANDS = {
  npm: "dist-tag dist-tags deprecate undeprecate owner author access team org token trust",
  pnpm: "dist-tag dist-tags deprecate undeprecate owner owners access team token",
  yarn: "tag owner access team",
};

function namedVersion(line: Line, world: World): Partial<Operation> {
  const [subject] = line.operands;
  return { subject, target: targetOfSpec(subject, line, line, world) };
}

function registryAlone(line: Line, world: World): Partial<Operation> {
  return { target: targetOfSpec(undefined, line, line, world) };
}

/** An option that is not known here may have left its value before the action. */
function change(match: string, details = registryAlone): Command {
  return { match, anywhere: true, details };
}

/** `--dry-run` does not count: only `deprecate` heeds it, and only from npm 11 on. */
export const REGISTRY_PATTERNS: readonly TablePattern[] = [
  {
    id: "npm-dist-tag",
    optional: true,
    summary: "moving or removing a tag such as latest, with npm, pnpm or Yarn",
    commands: [change("dist-tag|dist-tags|tag add|a|set|s|rm|r|del|d|remove", namedVersion)],
    examples: [
      "npm dist-tag add shop@1.0.0 latest",
      "pnpm dist-tag rm shop next",
      "yarn npm tag add shop@1.0.0 latest",
    ],
  },
  {
    id: "npm-deprecate",
    optional: true,
    summary: "deprecating a version, or taking that back",
    commands: [{ match: "deprecate|undeprecate", except: (line) => !line.operands[0], details: namedVersion }],
    examples: ["npm deprecate shop@1 old", "pnpm undeprecate shop@1"],
  },
  {
    id: "npm-owner",
    optional: true,
    summary: "adding or removing an owner",
    commands: [change("owner|owners|author add|rm|remove")],
    examples: ["npm owner add ada shop", "yarn owner remove ada shop"],
  },
  {
    id: "npm-access",
    optional: true,
    summary: "changing who may read or publish: access, teams, members, trusted publishers and tokens",
    commands: [
      change(`access set|grant|revoke|public|restricted|2fa-required|2fa-not-required, team create|destroy|add|rm|remove,
        org set|add|rm, token create|revoke|delete|rm|remove, trust github|gitlab|circleci|revoke`),
    ],
    examples: ["npm access set status=public shop", "npm team add acme:web ada"],
  },
];

/** npm takes camel case for a dash, and the start of a name unless another of its commands starts so too. */
function unabbreviated(word: string): string | undefined {
  const typed = word.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return among(typed, "t te a au d de u un o") ? undefined : complete(typed, names(COMMANDS.npm));
}

/** The words of such a command as the patterns above spell them. Undefined for any other command. */
export function registryArguments(
  tool: keyof typeof COMMANDS,
  { words: [typed = "", ...words], options }: Pick<Parsed, "words" | "options">,
): string[] | undefined {
  const command = tool === "npm" ? unabbreviated(typed) : typed;
  if (command === undefined || !among(command, COMMANDS[tool])) return undefined;
  return [`--registry=${last({ options }, "registry") ?? ""}`, "--", command, ...words];
}

/** For the tools that share these patterns with npm. */
export function registryChange(
  tool: "pnpm" | "yarn",
  line: Pick<Parsed, "words" | "options">,
  { cwd, env }: Pick<Call, "cwd" | "env">,
  world: World,
): Reading {
  const args = registryArguments(tool, line);
  return args ? readByTable({ names: [tool], patterns: REGISTRY_PATTERNS }, { tool, args, cwd, env }, world) : {};
}
