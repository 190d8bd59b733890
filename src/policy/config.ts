/** The formats of `config.json` and `.tollgate.json`. Each message finishes a sentence that starts with the key. */
import * as v from "valibot";
import { programName } from "../os/paths";
import { oneOf } from "../os/text";
import { MCP_TOOL } from "../recognise/mcp/call";

function choice<const Options extends readonly string[]>(options: Options): v.PicklistSchema<Options, string> {
  return v.picklist(options, `must be ${options.length === 1 ? `"${options[0]}", or be left out` : oneOf(options)}`);
}

function described<Schema extends v.GenericSchema>(schema: Schema, description: string) {
  return v.pipe(schema, v.description(description));
}

function number(min: number, max: number) {
  const message = `must be a number from ${min} to ${max}`;
  return v.pipe(v.number(message), v.minValue(min, message), v.maxValue(max, message));
}

function wholeNumber(min: number, max: number) {
  return v.pipe(number(min, max), v.integer("must be a whole number"));
}

function listOf<Item extends v.GenericSchema>(item: Item) {
  return v.array(item, "must be a list in [ ]");
}

const anyText = v.string("must be text in quotes");
const text = v.pipe(anyText, v.nonEmpty("must not be empty"), v.maxLength(1000, "must be at most 1000 characters"));
const flag = v.boolean("must be true or false");

export const RuleSchema = v.strictObject({
  pattern: described(text, "A pattern id such as git-push, or a glob over ids."),
  action: choice(["allow", "prompt", "deny", "ignore"]),
  branch: v.optional(
    described(
      v.union([text, v.pipe(listOf(text), v.nonEmpty("must not be empty"))], "must be text in quotes, or a list"),
      "A glob over destination branches, @default, a glob that starts with refs/, or a list of these.",
    ),
  ),
  remote: v.optional(described(text, "A glob over the remote's name or its host/owner/repo.")),
  target: v.optional(
    described(v.nullable(text), "A glob over the place that is changed, or null for a place that cannot be told."),
  ),
  directory: v.optional(described(text, "A glob over the directory that the command acts on, or one above it.")),
  lease: v.optional(described(flag, "Whether the push is forced by --force-with-lease alone.")),
  safe: v.optional(described(flag, "true: it allows only while no harm is found. false: it allows even a secret.")),
  agent: v.optional(described(flag, "true: it applies only inside an agent. false: only outside.")),
  reason: v.optional(described(text, "Shown with the question or the refusal.")),
});

const WatchKeysSchema = v.strictObject({
  id: described(
    v.pipe(text, v.regex(/^\w[\w.:-]*$/, "must be made of letters, digits and dashes")),
    "The pattern id that rules and the log use.",
  ),
  tool: v.optional(
    described(
      v.pipe(
        text,
        v.regex(/^(?!tollgate)\w[\w.+-]*$/, "must be the bare name of a program other than tollgate"),
        v.check((name) => programName(name) === name, "must be in lower case, and on Windows without .exe or .cmd"),
      ),
      "The program's name.",
    ),
  ),
  mcp: v.optional(described(text, "In place of tool: a glob over MCP tools, as mcp__server__tool or the tool alone.")),
  command: v.optional(described(listOf(text), "The words that select the command. None: every call."), []),
  anywhere: v.optional(described(flag, "The words may follow other operands, as in make clean release.")),
  switches: v.optional(described(listOf(text), "Options that are known to take no value.")),
  unless: v.optional(described(listOf(text), "Options that make it harmless.")),
  writes: v.optional(described(flag, "Watch every such command, except those whose verb is a usual read.")),
  reads: v.optional(described(listOf(text), "With writes: further verbs or commands that only read.")),
  includes: v.optional(described(listOf(text), "Patterns that its approval covers while it runs.")),
});

export const WatchSchema = v.pipe(
  WatchKeysSchema,
  v.forward(
    v.check(({ tool, mcp }) => !!(tool ?? mcp), "is missing"),
    ["tool"],
  ),
  v.forward(
    v.check(({ tool = MCP_TOOL, mcp }) => !mcp || tool === MCP_TOOL, "cannot stand beside tool: make two entries"),
    ["mcp"],
  ),
  v.forward(
    v.check(({ reads, writes }) => !reads || writes === true, 'means nothing without "writes": true'),
    ["reads"],
  ),
  v.transform((entry) => ({ ...entry, tool: entry.tool ?? MCP_TOOL })),
);

export const NtfySchema = v.strictObject({
  server: described(
    v.pipe(
      text,
      v.regex(/^https?:\/\/[\w.:[\]-]+(\/[\w.~%/-]*)?$/, "must be an address like https://ntfy.example.com"),
      v.url("must be an address like https://ntfy.example.com"),
    ),
    "The ntfy server.",
  ),
  // ntfy allows 64, and the topic for taps has a suffix.
  topic: described(v.pipe(text, v.regex(/^[\w-]{1,59}$/, "must be up to 59 letters, digits and dashes")), "A secret."),
  token: v.optional(
    described(v.pipe(text, v.regex(/^[\w.-]+$/, "must be an ntfy access token, like tk_…")), "A secret."),
  ),
  subjects: v.optional(described(flag, "Whether commit subjects are sent."), true),
});

const shared = {
  $schema: v.optional(anyText),
  rules: v.optional(described(listOf(RuleSchema), "Of the rules that match, the strictest wins."), []),
  watch: v.optional(described(listOf(WatchSchema), "Further commands to watch."), []),
  protected: v.optional(described(listOf(text), "Globs over further protected branches and targets."), []),
};

export const ProjectSchema = v.strictObject(shared);

export const ConfigSchema = v.strictObject({
  ...shared,
  default_action: v.optional(described(choice(["prompt", "allow", "deny"]), "When no rule matches."), "prompt"),
  preset: v.optional(described(choice(["recommended"]), "Watches every built-in pattern, and allows feature work.")),
  check_remote: v.optional(described(flag, "Whether tollgate may look at a remote before it decides."), true),
  wait_seconds: v.optional(
    described(
      number(0, 86_400),
      "How long a command waits off its own terminal. Unset: 30 minutes while a channel shows the question, else 50 seconds.",
    ),
  ),
  notify: v.optional(
    v.strictObject({
      desktop: v.optional(described(choice(["auto", "always", "never"]), "When to show a desktop dialog."), "auto"),
      agent: v.optional(described(choice(["auto", "always", "never"]), "When the agent's own dialog asks."), "auto"),
      tmux: v.optional(described(flag, "Whether to ask in a tmux popup."), true),
      command: v.optional(described(listOf(anyText), "A program and its arguments; gets each request on stdin."), []),
      ntfy: v.optional(described(NtfySchema, "The phone, as `tollgate phone` pairs it.")),
    }),
    {},
  ),
  audit: v.optional(
    v.strictObject({
      max_bytes: v.optional(described(wholeNumber(1, 1e12), "The size at which the log is rotated."), 10_000_000),
      keep: v.optional(described(wholeNumber(0, 100_000), "How many rotated parts are kept."), 5),
    }),
    {},
  ),
});

export type Rule = v.InferOutput<typeof RuleSchema>;
export type ProjectConfig = v.InferOutput<typeof ProjectSchema>;
export type Ntfy = v.InferOutput<typeof NtfySchema>;
export type Config = v.InferOutput<typeof ConfigSchema>;

export function defaultConfig(): Config {
  return v.parse(ConfigSchema, {});
}
