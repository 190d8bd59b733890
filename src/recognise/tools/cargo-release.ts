import { join, resolve } from "node:path";
import { readOptions } from "../tables/line";
import { packageTarget } from "../targets/package";
import type { Call, Reading, World } from "../vocabulary";
import { cratesAt } from "./crates";
import { among, isOn, last, values } from "./options";
import { field, readData } from "./project";
import { setting } from "./release-settings";
import { pushStep, releaseOf } from "./release-steps";

/** `call` has the arguments after `cargo release`. It publishes through $CARGO, which is no shim. */
export function cargoRelease(call: Call, world: World): Reading {
  const line = readOptions(call.args, {
    loose: true,
    valued: `--manifest-path -p --package --exclude -m --metadata -c --config -Z --registry --features --target
      --push-remote --tag-name --tag-prefix --prev-tag-name --allow-branch --dependent-version --certs-source`,
  });
  const step = line.words.find((word) =>
    among(word, "changes version replace hook commit publish owner tag push config"),
  );
  if (!isOn(line, "x execute") || isOn(line, "h help")) return {};
  const directory = resolve(call.cwd, last(line, "manifest-path") ?? "Cargo.toml", "..");
  const crates = cratesAt(directory, values(line, "p package"), isOn(line, "workspace all"), world);
  const every = cratesAt(directory, [], true, world);
  // Each crate of a workspace may have settings of its own.
  const isPlain = every.length <= 1 && !last(line, "c config isolated");
  const manifest = readData(join(directory, "Cargo.toml"), Bun.TOML.parse, world);
  const sources = [
    ["package", "metadata", "release"].reduce(field, manifest),
    readData(join(directory, "release.toml"), Bun.TOML.parse, world),
  ];
  const value = (name: string): string | undefined =>
    last(line, name) ?? sources.map((data) => (isPlain ? setting(line, name, data) : undefined)).find(Boolean);
  const does = (name: string): boolean => (step ?? name) === name && value(name) !== "false";
  const subject = (crates.length > 0 ? crates : every).map(({ name }) => name).join(", ") || undefined;
  const registry = value("registry") ?? call.env.CARGO_REGISTRY_DEFAULT ?? "crates-io";
  const target = packageTarget(registry, subject?.includes(",") ? undefined : subject);
  const steps = [
    ...(does("publish") ? [{ pattern: "cargo-publish", directory, subject, target }] : []),
    ...(does("push") ? pushStep({ remote: value("push-remote") ?? "origin" }, { ...call, cwd: directory }, world) : []),
  ];
  return releaseOf(step ? `runs its ${step} step` : "makes the next version", steps, { tool: "cargo release" });
}
