/** The steps that release tools have in common, as operations. */
import type { Call, Operation, Reading, World } from "../vocabulary";
import { git } from "./git";
import { among, names } from "./options";
import { targetOfPackages } from "./packages/destination";
import type { Package } from "./packages/workspace";
import { text } from "./project";

/** semantic-release also moves a tag of the registry. */
const PUBLISHING = "npm-publish pnpm-publish yarn-publish bun-publish npm-dist-tag";

interface Publish {
  packages: readonly Package[];
  directory: string;
  manager?: string;
  /** By default the names of the packages. */
  subject?: string;
  tag?: string;
}

interface Push {
  remote?: string;
  /** By default the current one. */
  branch?: string;
  tagsOnly?: boolean;
  more?: string[];
  force?: boolean;
}

/** Gives an `npm-publish` operation, and a second one with the pattern of `manager` if that is not npm. */
export function packagesStep(
  { packages, directory, manager, subject, tag }: Publish,
  { env }: Call,
  world: World,
): Operation[] {
  const own = among(manager, "pnpm yarn bun") ? [`${manager}-publish`] : [];
  const shared = {
    directory,
    subject: subject || packages.flatMap(({ manifest }) => text(manifest, "name") ?? []).join(", ") || undefined,
    target: targetOfPackages("npm", packages, { options: tag ? [["tag", tag]] : [] }, env, world),
    includes: names(PUBLISHING),
  };
  return ["npm-publish", ...own].map((pattern) => ({ pattern, ...shared }));
}

/** Where the push will go. Its commits do not exist yet. */
export function pushStep(push: Push, call: Call, world: World): Operation[] {
  const { remote, branch, tagsOnly, more = [], force } = push;
  const args = remote ? ["push", "--", remote, branch ? `HEAD:refs/heads/${branch}` : "HEAD"] : ["push"];
  const found = git.read({ ...call, tool: "git", args }, world).operations ?? [];
  return found.map(({ directory, remote, destinations = [] }) => ({
    pattern: force ? "git-push-force" : "git-push",
    directory,
    remote,
    destinations: [...(tagsOnly ? [] : branch ? [`refs/heads/${branch}`] : destinations), "refs/tags/*", ...more],
  }));
}

/** The tool makes the release through GitHub's API and not through gh, so no shim can ask about it later. */
export function gitHubRelease({ cwd }: Call): Operation {
  return { pattern: "gh-release-create", directory: cwd, subject: "a release on GitHub" };
}

/** Marks the steps as one release. `does` completes a sentence that starts with the tool's name. */
export function releaseOf(does: string, steps: readonly Operation[], { tool }: Pick<Call, "tool">): Reading {
  const describe = () => ({ lines: [`${tool} ${does}; one yes covers all its steps`] });
  const operations = steps.map((step, index) => ({
    ...step,
    release: true,
    includes: step.includes ?? [step.pattern],
    describe: index === 0 ? describe : undefined,
  }));
  return operations.length > 0 ? { operations } : {};
}
