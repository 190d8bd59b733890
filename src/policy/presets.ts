import type { Rule } from "./config";
import type { PlacedRule, ScopedRule } from "./rules";

export const PRESETS = ["branches", "recommended"] as const;

/** Written into the config. A branch glob never covers a tag, so tags fall to `default_action`. */
export const BRANCHES_RULES: readonly Rule[] = [
  { pattern: "git-push", branch: "*", action: "allow" },
  { pattern: "git-push-force", branch: "*", lease: true, action: "allow" },
  { pattern: "git-push", branch: "@default", action: "prompt" },
  { pattern: "gh-pr-create", action: "allow" },
];

const PROTECTED = "@default main master trunk develop staging prod production stable gh-pages release/* release-*";

/** Ordinary feature work. `more` are further protected branches, and `file` is the config that chose the preset. */
export function recommendedRules(more: readonly string[], file: string): PlacedRule[] {
  const feature = { branch: "*", except: [...PROTECTED.split(" "), ...more], configured: true };
  const scopes: Omit<ScopedRule, "action">[] = [
    { pattern: "git-push", ...feature },
    { pattern: "git-push-force", lease: true, ...feature },
    { pattern: "git-push-delete", ...feature },
    { pattern: "gh-pr-create" },
    { pattern: "gh-pr-edit" },
  ];
  return scopes.map((scope, index) => ({
    ...scope,
    action: "allow",
    preset: "recommended",
    file,
    number: index + 1,
    trusted: true,
  }));
}
