/** Ties a push to the remote tips that were judged, and reads back what git sent. `push-hook.ts` does the checking. */
import { resolve } from "node:path";
import { has } from "../os/abilities";
import { attempt } from "../os/errors";
import { list, readText, writeAtomically } from "../os/files";
import { isPresent } from "../os/quick-files";
import { configParameter } from "../recognise/tools/git/hooked";
import type { Env, Push, PushCommand, World } from "../recognise/vocabulary";
import { inHome } from "../state/home";
import { gitIn, linesOf } from "./git";
import { hooksDirectory } from "./push-hook";
import type { SentRef } from "./results";

const LIST_MEGABYTES = 200;

export type TiedPush = Push & { command: PushCommand };

/** A script's git that misses the shims, and git's plumbing commands, do not run tollgate's hook. */
export function canBeTied(push: Push): push is TiedPush {
  return push.command !== undefined && push.by === undefined && has("symlinks");
}

/** Whether the verdict rests on the tips that the remote has. */
export function mustBeTied({ pattern, findings }: Push): boolean {
  return pattern !== "git-push" && (findings?.source === "remote" || findings?.safe === true);
}

/** One URL of a push. Their order gives the numbers of the hook's files. */
export interface Destination {
  push: TiedPush;
  url: string;
}

export function destinationsOf(pushes: readonly TiedPush[]): Destination[] {
  const all = pushes.flatMap((push) => (push.remote?.urls ?? []).map((url) => ({ push, url })));
  return [...new Map(all.map((each) => [each.url, each])).values()];
}

/** A ref that is not forced is listed by name alone, because git itself refuses to overwrite it. */
function judgedLines({ updates }: Push): string {
  return updates
    .map(({ destination, old, commit, force }) => {
      if (commit && !force) return `${destination}\n`;
      return old ? `${destination} ${old} ${commit ?? "0".repeat(old.length)}\n` : "";
    })
    .join("");
}

/** A push that another one starts, as for a submodule, inherits the setting that names the outer push's hooks. */
function withoutOuterHooks(parameters = "", { TOLLGATE_PUSH_SETTING: outer }: Env): string {
  return outer ? parameters.replace(`${outer} `, "").replace(outer, "").trim() : parameters;
}

/** Writes the hook's files into `directory`, and gives the variables that make git run the hook. */
export function tie(destinations: readonly Destination[], directory: string, world: World): Record<string, string> {
  const { git: place, command } = (destinations[0] as Destination).push;
  const env = { ...place.env, GIT_CONFIG_PARAMETERS: withoutOuterHooks(place.env.GIT_CONFIG_PARAMETERS, place.env) };
  const git = gitIn({ ...place, env }, world);
  const [gitDirectory, ownHooks = ""] = linesOf(git(["rev-parse", "--absolute-git-dir", "--git-path", "hooks"]));
  if (gitDirectory === undefined) throw new Error("git cannot read the repository");
  const names = list(resolve(command.cwd, ownHooks)).filter((name) => /^[a-z0-9-]+$/.test(name));
  // A sandbox may not let the home be written.
  const hooks = attempt(() => hooksDirectory(inHome("push-hooks"), names)) ?? hooksDirectory(directory, names);

  destinations.forEach(({ push }, index) => {
    if (!mustBeTied(push)) return;
    writeAtomically(`${directory}/judged.${index + 1}`, judgedLines(push));
    // Nothing was judged for a URL that the hook does not recognise.
    writeAtomically(`${directory}/judged.0`, "");
  });
  const setting = configParameter(`core.hooksPath=${hooks}`);
  const addresses = destinations.map(({ push, url }) => push.command.addresses.get(url) ?? url);
  return {
    GIT_CONFIG_PARAMETERS: [env.GIT_CONFIG_PARAMETERS, ...command.settings, setting].filter(Boolean).join(" "),
    TOLLGATE_PUSH: directory,
    TOLLGATE_PUSH_SETTING: setting,
    TOLLGATE_PUSH_GIT_DIR: gitDirectory,
    TOLLGATE_PUSH_URLS: addresses.length > 1 ? addresses.join("\n") : "",
    TOLLGATE_PUSH_VERIFY: command.skipsHooks ? "" : "yes",
  };
}

/** The updates that git went on to send to a destination. Undefined if git never got as far as the hook. */
export function sentTo(index: number, directory: string): SentRef[] | undefined {
  if (!isPresent(`${directory}/offered.${index + 1}`)) return undefined;
  const idOf = (text = ""): string | null => (/^0+$/.test(text) ? null : text);
  return linesOf(readText(`${directory}/sent.${index + 1}`, LIST_MEGABYTES)).map((line) => {
    const [sent, ref = "", old] = line.split(" ").slice(-3);
    return { ref, old: idOf(old), new: idOf(sent) };
  });
}

/** Tells the push that started this one, if there is such a push, about this one's log entry. */
export function reportToOuterPush(entry: string, { TOLLGATE_PUSH: outer }: Env): void {
  if (outer && isPresent(outer)) writeAtomically(`${outer}/inner/${entry}`, "");
}

/** The pushes that this one started, as for submodules: their log entries, and whether any went unlogged. */
export function innerPushes(directory: string): { inner: string[]; hasUnloggedInner: boolean } {
  return { inner: list(`${directory}/inner`), hasUnloggedInner: isPresent(`${directory}/unlogged`) };
}
