import { expect, test } from "bun:test";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Project, rows } from "../../support/project";

function crate() {
  const project = new Project();
  project.write("work/Cargo.toml", '[package]\nname = "shop"\nversion = "1.0.0"\n');
  project.write("work/core/Cargo.toml", '[package]\nname = "core"\nversion.workspace = true\n');
  project.write("work/core/.cargo/config", '[alias]\ninner = "yank"');
  project.write("work/.cargo/more.toml", '[alias]\nincluded = "publish"');
  project.write(
    "work/.cargo/config.toml",
    `include = ["more.toml", "config.toml"]
    [alias]
    ship = ["--quiet", "publish"]
    near = "check"
    joined = ["--no-verify"]
    ping = "pong"
    pong = "ping"`,
  );
  project.write(".cargo/config.toml", '[alias]\nfar = "publish"\nnear = "publish"\njoined = ["publish"]');
  project.write("elsewhere/config.toml", '[alias]\nmoved = "publish"');
  return project;
}

test.each(
  rows({
    "cargo-publish": [
      "cargo -Z unstable-options -vv publish",
      "cargo publish -pn",
      "cargo ship",
      "cargo far",
      "cargo joined",
      "cargo included",
      "CARGO_HOME=../elsewhere cargo moved",
      "CARGO_ALIAS_NEAR=publish cargo near",
      "CARGO_ALIAS_LET_GO=publish cargo let-go",
    ],
    "cargo-yank": ["cargo yank --undo shop@1.0.0", "cargo -C core inner"],
    passes: [
      "cargo",
      "cargo +nightly",
      "cargo publish -qn",
      "cargo publish -p --dry-run",
      "cargo publish -h",
      "cargo -V publish",
      "cargo run -- publish",
      "cargo clippy publish",
      "cargo near",
      "cargo inner",
      "cargo ping",
      "cargo constructor",
      "CARGO_ALIAS_SHIP=--dry-run cargo ship",
    ],
  }),
)("%s gets the pattern %p", (line, pattern) => {
  expect(crate().pattern(line)).toBe(pattern);
});

test.each([
  ["cargo publish", "shop@1.0.0 in ."],
  ["cargo publish --manifest-path core/Cargo.toml", "core in core"],
  ["cargo publish -p a -p b", "a, b in ."],
  ["cargo yank --version 0.9.0", "shop@0.9.0 in ."],
])("%s acts on %s", (line, target) => {
  expect(crate().target(line)).toBe(target);
});

test("a broken config leads to a question only if it may hold a publishing alias", () => {
  const project = crate();
  project.write("work/.cargo/config.toml", '[alias\nb = "build"');
  expect(project.pattern("cargo b")).toBeNull();
  project.write("work/.cargo/config.toml", '[alias\nb = "publish"');
  expect(project.pattern("cargo b")).toBe("cargo-publish");
  expect(project.pattern("cargo build")).toBeNull();
});

test("a config that cannot be read leads to a question about what may be an alias", () => {
  const project = crate();
  mkdirSync(join(project.work, ".cargo/config"));
  expect(project.pattern("cargo b")).toBe("cargo-publish");
});
