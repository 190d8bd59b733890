import type { Rule } from "./config";

export const PRESETS: Readonly<Record<string, readonly Rule[]>> = {
  // A branch glob never covers a tag, so tags fall to `default_action` along with merges and publishing.
  branches: [
    { pattern: "git-push", branch: "*", action: "allow" },
    { pattern: "git-push-force", branch: "*", lease: true, action: "allow" },
    { pattern: "git-push", branch: "@default", action: "prompt" },
    { pattern: "gh-pr-create", action: "allow" },
  ],
};
