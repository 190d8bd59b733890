/**
 * Tools that make a release in several steps, some of which meet no shim. Each is read as the operations that its steps
 * come to, so that the usual rules apply, a person is asked before the first step, and one yes covers them all.
 */

import { join } from "node:path";
import type { Code, Syntax, Table } from "../tables/format";
import { readOptions } from "../tables/line";
import type { Call, Reading, World } from "../vocabulary";
import { among, isOn, last, type Parsed } from "./options";
import { nearestPackage, type Package, select, workspaceRoot } from "./packages/workspace";
import { field, parseJson, readData, release, text } from "./project";
import { setting, settingsIn, withEndings } from "./release-settings";
import { gitHubRelease, packagesStep, pushStep, releaseOf } from "./release-steps";

/** As yargs and meow do, a switch takes a `true` or `false` after it. */
function readLikeYargs({ args }: Call, syntax: Syntax): Parsed {
  return readOptions(args, {
    ...syntax,
    loose: true,
    unlisted: (_, next) => (among(next, "true false") ? "valued" : undefined),
  });
}

function isPublic({ manifest }: Package): boolean {
  return manifest !== undefined && field(manifest, "private") !== true;
}

function publicPackages({ cwd }: Call, world: World): Package[] {
  return select(cwd, [], false, world).filter(isPublic);
}

/** Changesets and np publish with the project's own package manager. */
function publisherAt(directory: string, world: World): string | undefined {
  const root = workspaceRoot(directory, world);
  const files = world.list(root.directory);
  const declared = text(root.manifest, "packageManager")?.replace(/@.*/, "");
  return declared ?? (files.includes("pnpm-lock.yaml") ? "pnpm" : undefined);
}

function changeset(call: Call, world: World): Reading {
  const line = readLikeYargs(call, { valued: "--otp --tag --from-pack-dir -m --message --since" });
  // `release` is the name that version 1 had for it.
  if (!among(line.words[0], "publish release") || isOn(line, "h help")) return {};
  const packages = publicPackages(call, world);
  const subject = packages.flatMap(({ manifest }) => release(manifest) ?? []).join(", ");
  const [tag, manager] = [last(line, "tag"), publisherAt(call.cwd, world)];
  const steps = packagesStep({ packages, directory: call.cwd, manager, subject, tag }, call, world);
  return releaseOf(`publishes those of these versions that are new${tag ? `, as ${tag}` : ""}`, steps, call);
}

function releaseIt(call: Call, world: World): Reading {
  const line = readLikeYargs(call, { optional: "-c --config -i --increment --git.pushRepo" });
  if (["d dry-run", "h help", "v version", "changelog", "release-version"].some((name) => isOn(line, name))) return {};
  const own = nearestPackage(call.cwd, world);
  const chosen = last(line, "c config");
  const usual = withEndings(".release-it", "js ts mjs cjs mts cts json jsonc json5 yaml yml toml");
  const { data, source } = settingsIn(own, chosen ? [chosen] : usual, "release-it", world);
  const does = (step: string, action: string): boolean =>
    [step, `${step}.${action}`].every((name) => setting(line, name, data) !== "false");
  // A plugin may publish in its stead, as those for workspaces do.
  const publishes =
    (does("npm", "publish") && isPublic(own)) ||
    /workspaces|pnpm|yarn/.test(JSON.stringify(field(data, "plugins")) ?? "");
  const onGitHub = setting(line, "github.release", data) ?? String(!data && /\bgithub\b/.test(source));
  const steps = [
    ...(publishes ? packagesStep({ packages: [own], directory: own.directory }, call, world) : []),
    ...(does("git", "push") ? pushStep({ remote: setting(line, "git.pushRepo", data) }, call, world) : []),
    ...(onGitHub === "true" && does("github", "release") ? [gitHubRelease(call)] : []),
  ];
  return releaseOf(`makes the next version after ${text(own.manifest, "version") ?? "the last tag"}`, steps, call);
}

/** Outside CI it may turn itself into a dry run, but a setting or any of thirty variables undoes that. */
function semanticRelease(call: Call, world: World): Reading {
  const line = readLikeYargs(call, { optional: "-r --repository-url -t --tag-format" });
  const own = nearestPackage(call.cwd, world);
  const files = [
    ".releaserc",
    ...withEndings(".releaserc", "json yaml yml js ts cjs mjs"),
    ...withEndings("release.config", "js ts cjs mjs"),
  ];
  const { data, source } = settingsIn(own, files, "release", world);
  if (setting(line, "d dry-run dryRun", data, "dryRun") === "true" || isOn(line, "h help") || isOn(line, "version"))
    return {};
  // A list of plugins that is spelled out has the analyser in it. Any other list may hold anything.
  const isListed = /commit-analyzer/.test(source) && !last(line, "p plugins e extends publish");
  const uses = (plugin: RegExp): boolean => !isListed || plugin.test(source);
  const publishes = uses(/npm|yarn/) && (isPublic(own) || /pkgRoot/.test(source));
  const remote = setting(line, "r repository-url", data, "repositoryUrl");
  const steps = [
    ...(publishes ? packagesStep({ packages: [own], directory: own.directory }, call, world) : []),
    ...pushStep({ remote, more: ["refs/notes/*"], tagsOnly: !uses(/semantic-release\/git\b/) }, call, world),
    ...(uses(/semantic-release\/github/) ? [gitHubRelease(call)] : []),
  ];
  return releaseOf("picks the next version from the commits", steps, call);
}

function np(call: Call, world: World): Reading {
  const line = readLikeYargs(call, {
    optional: "--branch --tag --contents --message --remote --test-script --package-manager",
  });
  const own = nearestPackage(call.cwd, world);
  const passes = ["preview dry-run", "release-draft-only", "help", "version"].some((name) => isOn(line, name));
  if (passes || !own.manifest) return {};
  const { data } = settingsIn(own, withEndings(".np-config", "json js cjs mjs"), "np", world);
  const publishes = setting(line, "publish", data) !== "false" && (isPublic(own) || !!setting(line, "contents", data));
  const publish = {
    packages: [own],
    directory: own.directory,
    manager: publisherAt(own.directory, world),
    tag: setting(line, "tag", data),
  };
  const steps = [
    ...(publishes ? packagesStep(publish, call, world) : []),
    ...pushStep({ remote: setting(line, "remote", data) }, call, world),
  ];
  return releaseOf(`makes the next version after ${text(own.manifest, "version") ?? "this one"}`, steps, call);
}

function lerna(call: Call, world: World): Reading {
  const line = readLikeYargs(call, {
    valued:
      "--loglevel --concurrency --max-buffer --scope --ignore --git-remote --create-release -m --message --dist-tag",
  });
  const [command, ...words] = line.words;
  // Lerna-Lite has a dry run, and Lerna itself refuses the option.
  if (!among(command, "publish version") || isOn(line, "h help") || isOn(line, "dry-run")) return {};
  const root = workspaceRoot(call.cwd, world).directory;
  const config = readData(join(root, "lerna.json"), parseJson, world);
  const value = (option: string, key: string): string | undefined =>
    [`command.${command}.${key}`, `command.version.${key}`, key]
      .map((path) => setting(line, `${option} ${key}`, config, path))
      .find((each) => each !== undefined);
  const isVersioned = words.some((word) => among(word, "from-git from-package")) || isOn(line, "c canary");
  const pushes =
    !isVersioned &&
    value("push", "push") !== "false" &&
    value("git-tag-version", "gitTagVersion") !== "false" &&
    !isOn(line, "amend");
  const publish = { packages: publicPackages(call, world), directory: root, tag: value("dist-tag", "distTag") };
  const steps = [
    ...(command === "publish" ? packagesStep(publish, call, world) : []),
    ...(pushes ? pushStep({ remote: value("git-remote", "gitRemote") ?? "origin" }, call, world) : []),
    ...(pushes && value("create-release", "createRelease") === "github" ? [gitHubRelease(call)] : []),
  ];
  return releaseOf("releases the packages that have changed", steps, call);
}

function nx(call: Call, world: World): Reading {
  const line = readLikeYargs(call, { optional: "-p --projects -g --group --groups --git-remote" });
  const [command, step] = line.words;
  const onlyPrints = isOn(line, "d dry-run dryRun") || isOn(line, "help") || isOn(line, "printConfig");
  if (command !== "release" || onlyPrints || among(step, "plan pl plan:check")) return {};
  const root = workspaceRoot(call.cwd, world).directory;
  const settings = JSON.stringify(field(readData(join(root, "nx.json"), parseJson, world), "release")) ?? "";
  const [isVersion, isPublish] = [among(step, "version v"), among(step, "publish p")];
  const publishes = !isVersion && !among(step, "changelog c") && !isOn(line, "skip-publish skipPublish");
  const onGitHub = !isVersion && !isPublish && /"createRelease":(?!false|"gitlab")/.test(settings);
  const pushes =
    onGitHub || (last(line, "git-push gitPush") ?? String(!isPublish && /"push":true/.test(settings))) === "true";
  const publish = { packages: publicPackages(call, world), directory: root, manager: publisherAt(root, world) };
  const steps = [
    ...(publishes ? packagesStep(publish, call, world) : []),
    ...(pushes ? pushStep({ remote: last(line, "git-remote") }, call, world) : []),
    ...(onGitHub ? [gitHubRelease(call)] : []),
  ];
  return releaseOf("releases the projects that have changed", steps, call);
}

function ghPages(call: Call, world: World): Reading {
  const line = readOptions(call.args, {
    loose: true,
    valued: `-d --dist -s --src -b --branch -e --dest -m --message -g --tag --git --cname -r --repo -p --depth -o
      --remote -u --user -v --remove --before-add`,
  });
  const dist = last(line, "d dist");
  const staysHere = isOn(line, "n") || last(line, "push") === "false" || isOn(line, "h help V version");
  if (dist === undefined || staysHere) return {};
  const branch = last(line, "b branch") ?? "gh-pages";
  const force = isOn(line, "f") || last(line, "history") === "false";
  const remote = last(line, "r repo") ?? last(line, "o remote") ?? "origin";
  // It always pushes with --tags.
  const steps = pushStep({ remote, branch, force }, call, world);
  return releaseOf(
    force ? `replaces ${branch} and all its history with ${dist}` : `commits ${dist} to ${branch}`,
    steps,
    call,
  );
}

const READERS: Readonly<Record<string, Code<Reading>>> = {
  changeset,
  "release-it": releaseIt,
  "semantic-release": semanticRelease,
  np,
  lerna,
  nx,
  "gh-pages": ghPages,
};

export const releaseTools: Table = {
  names: Object.keys(READERS),
  patterns: [],
  read: (line, world) => READERS[line.tool]?.(line, world) ?? {},
};
