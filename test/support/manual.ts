/** The manual's own text, so that tests run what a reader would copy. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "./sandbox";

export const ROOT = join(import.meta.dir, "../..");

export const page = (path: string) => readFileSync(join(ROOT, path), "utf8");

/** The fenced blocks in this language. One that stands in a list loses its indentation. */
export function blocks(text: string, language: string) {
  const fenced = new RegExp(`^( *)\`\`\`${language}\\n(.*?)^\\1\`\`\``, "gms");
  return [...text.matchAll(fenced)].map(([, indent, block]) => block.replace(new RegExp(`^${indent}`, "gm"), ""));
}

/** The text under each heading of the second or third level, by that heading. */
export function sections(text: string) {
  const [, ...parts] = text.split(/^###? /m);
  return new Map(parts.map((part) => [part.slice(0, part.indexOf("\n")), part]));
}

/** Gives the sandbox's remote the address that the manual shows. A stand-in for ssh serves it from this machine. */
export function withRemoteOnGitHub(box: Sandbox) {
  box.git("remote", "set-url", "origin", "git@github.com:acme/shop.git");
  Object.assign(box.env, {
    GIT_SSH: box.script("serve", `exec "\${2%% *}" ${box.remote}`),
    GIT_SSH_VARIANT: "simple",
    GIT_ALLOW_PROTOCOL: "file:ssh",
  });
}
