import { expect, test } from "bun:test";
import { realWorld } from "../../../src/recognise/real-world";
import { Project } from "../../support/project";

const DEFAULT = "to npm's default registry";
const SCOPED = { ".npmrc": "registry=https://all.test\r\n@acme:registry = https://acme.test ; ours\r\n" };
const CONFIGURED = {
  "work/package.json": '{"name":"shop","version":"1.2.0","publishConfig":{"registry":"https://own.test","tag":"beta"}}',
};
const CRATES = {
  "work/Cargo.toml": '[workspace]\nmembers = ["crates/*"]\npackage.version = "1.2.0"',
  "work/crates/a/Cargo.toml": '[package]\nname = "shop"\nversion.workspace = true\npublish = ["acme"]',
  "work/crates/b/Cargo.toml": '[package]\nname = "cart"\nversion = "0.1.0"',
  "work/crates/c/Cargo.toml": '[package]\nname = "tasks"\npublish = false',
};

test.each([
  ["npm publish", {}, `shop@1.0.0; ${DEFAULT}, tag latest`],
  [
    "npm publish --tag next --access public --reg https://me:hunter2@a.test",
    {},
    "shop@1.0.0; to https://***@a.test, tag next, public",
  ],
  [
    "NPM_CONFIG_TAG=next npm publish",
    { ...SCOPED, "work/.npmrc": "tag=old\nregistry=https://near.test" },
    "shop@1.0.0; to https://near.test, tag next",
  ],
  ["npm_config_registry=https://env.test npm publish", CONFIGURED, "shop@1.2.0; to https://own.test, tag beta"],
  [
    "npm publish",
    { "work/.npmrc": '\ufeffregistry = "https://a.test/npm#1"\r\n[other]\r\ntag=unused\r\n' },
    "shop@1.0.0; to https://a.test/npm#1, tag latest",
  ],
  ["npm publish --tag next", CONFIGURED, "shop@1.2.0; to https://own.test, tag next"],
  ["npm -w @acme/web publish --registry https://a.test", SCOPED, "@acme/web@2.0.0; to https://acme.test, tag latest"],
  [
    "pnpm -r publish --tag next",
    SCOPED,
    "shop@1.0.0, @acme/web@2.0.0; shop to https://all.test, tag next; @acme/web to https://acme.test, tag next",
  ],
  [
    "yarn publish --new-version 1.1.0",
    { "work/.yarnrc": 'registry "https://one.test"' },
    "shop@1.0.0; as version 1.1.0; to https://one.test, tag latest",
  ],
  [
    "yarn npm publish",
    { ...SCOPED, "work/.yarnrc.yml": "npmRegistryServer: https://read.test\nnpmPublishRegistry: https://write.test" },
    "shop@1.0.0; to https://write.test, tag latest",
  ],
  [
    "bun publish",
    { "work/bunfig.toml": '[install]\nregistry = { url = "https://bun.test", token = "hunter2" }' },
    "shop@1.0.0; to https://bun.test, tag latest",
  ],
  ["cargo publish -p shop", CRATES, "shop@1.2.0; to acme"],
  ["cargo publish --manifest-path crates/b/Cargo.toml", CRATES, "cart@0.1.0; to crates-io"],
  ["cargo publish -p cart", { ...CRATES, ".cargo/config.toml": 'registry.default = "ours"' }, "cart@0.1.0; to ours"],
  [
    "cargo publish --workspace --index https://me:hunter2@a.test",
    CRATES,
    "the whole workspace; cart@0.1.0, shop@1.2.0; to https://***@a.test",
  ],
])("the question for %s names what goes where", (line, files, expected) => {
  const project = new Project();
  for (const [path, content] of Object.entries(files)) project.write(path, content);
  const [operation] = project.reading(line).operations;
  const { lines } = operation.describe(
    realWorld(() => undefined),
    false,
  );
  expect([operation.subject, ...lines].join("; ")).toBe(expected);
});
