import { expect, test } from "bun:test";
import { Project } from "../../support/project";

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
  ["npm publish", {}, "shop@1.0.0; npm/shop; tag latest"],
  [
    "npm publish --tag next --access public --reg https://me:hunter2@a.test",
    {},
    "shop@1.0.0; a.test/shop; tag next, public",
  ],
  [
    "NPM_CONFIG_TAG=next npm publish",
    { ...SCOPED, "work/.npmrc": "tag=old\nregistry=https://near.test" },
    "shop@1.0.0; near.test/shop; tag next",
  ],
  ["npm_config_registry=https://env.test npm publish", CONFIGURED, "shop@1.2.0; own.test/shop; tag beta"],
  [
    "npm publish",
    { "work/.npmrc": '\ufeffregistry = "https://a.test/npm#1"\r\n[other]\r\ntag=unused\r\n' },
    "shop@1.0.0; a.test/npm/shop; tag latest",
  ],
  ["npm publish --tag next", CONFIGURED, "shop@1.2.0; own.test/shop; tag next"],
  ["npm -w @acme/web publish --registry https://a.test", SCOPED, "@acme/web@2.0.0; acme.test/@acme/web; tag latest"],
  ["pnpm -r publish --tag next", SCOPED, "shop@1.0.0, @acme/web@2.0.0; all.test/shop, acme.test/@acme/web; tag next"],
  [
    "yarn publish --new-version 1.1.0",
    { "work/.yarnrc": 'registry "https://one.test"' },
    "shop@1.0.0; one.test/shop; tag latest; as version 1.1.0",
  ],
  [
    "yarn npm publish",
    { ...SCOPED, "work/.yarnrc.yml": "npmRegistryServer: https://read.test\nnpmPublishRegistry: https://write.test" },
    "shop@1.0.0; write.test/shop; tag latest",
  ],
  [
    "bun publish",
    { "work/bunfig.toml": '[install]\nregistry = { url = "https://bun.test", token = "hunter2" }' },
    "shop@1.0.0; bun.test/shop; tag latest",
  ],
  [
    "npm_config_registry=https://stage.test npm_config_tag=beta npm publish",
    {},
    "shop@1.0.0; stage.test/shop; tag beta",
  ],
  [
    "npm_config_registry=https://stage.test changeset publish",
    {},
    expect.stringContaining("; stage.test/@acme/web; tag latest"),
  ],
  ["npm unpublish @acme/web@2.0.0", SCOPED, "@acme/web@2.0.0; acme.test/@acme/web"],
  ["pnpm dist-tag add shop@1.0.0 next --registry https://a.test", {}, "shop@1.0.0; a.test/shop"],
  ["CARGO_REGISTRY_DEFAULT=ours cargo yank cart@0.1.0", CRATES, "cart@0.1.0; ours/cart"],
  ["cargo publish -p shop", CRATES, "shop@1.2.0; acme/shop"],
  ["cargo publish --manifest-path crates/b/Cargo.toml", CRATES, "cart@0.1.0; crates-io/cart"],
  ["cargo publish -p cart", { ...CRATES, ".cargo/config.toml": 'registry.default = "ours"' }, "cart@0.1.0; ours/cart"],
  ["cargo publish --workspace --index https://me:hunter2@a.test", CRATES, "cart@0.1.0, shop@1.2.0; a.test"],
])("the question for %s names what goes where", (line, files, expected) => {
  const project = new Project();
  for (const [path, content] of Object.entries(files)) project.write(path, content);
  const [{ subject, target, describe }] = project.reading(line).operations;
  expect([subject, target.name, target.details, ...(describe?.().lines ?? [])].filter(Boolean).join("; ")).toEqual(
    expected,
  );
});
