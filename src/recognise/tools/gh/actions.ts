/** Says in words what a gh command does, as in `rerun workflow run 42`. Only a question loads this. */
import type { Line } from "../../tables/format";
import { last } from "../options";
import { isFlagTrue } from "./options";

/** What the groups of commands act on, where that is not their own name. */
const NOUNS: Readonly<Record<string, string>> = {
  pr: "pull request",
  repo: "repository",
  run: "workflow run",
  "agent-task": "task for GitHub's coding agent",
  "repo autolink": "autolink",
  "repo deploy-key": "deploy key",
  "ssh-key": "SSH key",
  "gpg-key": "GPG key",
};

/** The verbs that cannot simply stand before their noun. `%` is the noun with its name. */
const PHRASES: Readonly<Record<string, string>> = {
  new: "create %",
  remove: "delete %",
  comment: "comment on %",
  ready: "mark % as ready",
  "update-branch": "merge its base into %",
  develop: "make a branch for %",
  upload: "upload files to %",
  "delete-asset": "delete a file of %",
  "mark-template": "mark % as a template",
  "field-create": "add a field to %",
  "field-delete": "delete a field of a project",
  "item-add": "add an item to %",
  "item-create": "add a draft to %",
  "item-edit": "edit an item of a project",
  "item-archive": "archive an item of %",
  "item-delete": "delete an item of %",
  clone: "copy the labels of another repository",
  rename: "rename a %",
  visibility: "change who can reach a codespace's ports",
};

/** The flags that change what a verb does. */
const BY_FLAG: readonly [verb: string, flag: string, phrase: string][] = [
  ["review", "-a --approve", "approve %"],
  ["review", "-r --request-changes", "request changes to %"],
  ["ready", "--undo", "turn % back into a draft"],
  ["merge", "--disable-auto", "stop the automatic merge of %"],
  ["merge", "--auto", "merge % once its checks pass"],
  ["comment", "--delete-last", "delete the last comment on %"],
  ["comment", "--edit-last", "edit the last comment on %"],
  ["rerun", "--failed", "rerun the failed jobs of %"],
  ["delete", "--all", "delete every %"],
];

/** The operands of these are files, a text or a new name, and not the name of what is acted on. */
const UNNAMED = /^(gist (create|new)|agent-task create|.* rename|.*-key add)$/;

export function actionOf(line: Line): string {
  const command = line.words.slice(0, line.words.length - line.operands.length);
  const [group, verb = ""] = [command.slice(0, -1).join(" "), command.at(-1)];
  const operand = UNNAMED.test(command.join(" ")) ? undefined : line.operands[0];
  const name = operand?.replace(/^(#|.*:\/\/.*\/(pull|issues|discussions)\/)(?=\d)/, "");
  const phrase =
    BY_FLAG.find(([each, flag]) => each === verb && isFlagTrue(line, flag))?.[2] ?? PHRASES[verb] ?? `${verb} %`;
  const noun = NOUNS[group] ?? group;
  const isNew = /^(create|new|add)$/.test(verb);
  const article =
    name || /(a|every) %/.test(phrase) ? "" : isNew ? (/^([aeiou]|SSH)/.test(noun) ? "an " : "a ") : "the ";
  const ref = verb === "run" && last(line, "-r --ref");
  const visibility = group === "repo" && last(line, "--visibility");
  const thing = article + noun + (name ? ` ${name}` : "");
  return phrase.split("%").join(thing) + (ref ? ` on ${ref}` : "") + (visibility ? `, making it ${visibility}` : "");
}
