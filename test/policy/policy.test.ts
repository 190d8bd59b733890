import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { ACTIONS, actionOf, decide } from "../../src/policy/decide";
import { matchesGlob } from "../../src/policy/glob";
import { parseConfig } from "../../src/policy/parse";
import { applyRules } from "../../src/policy/rules";
import { maskArguments } from "../../src/recognise/mask";

describe("the decision", () => {
  const SEEDED = { seed: 77, numRuns: 3000 };
  const optional = <T>(...values: T[]) => fc.option(fc.constantFrom(...values), { nil: undefined, freq: 2 });
  const rules = (trusted: boolean) =>
    fc.array(
      fc.record({
        pattern: fc.constantFrom("git-push", "git-push-force", "git-push-delete", "git-push-*", "*"),
        action: fc.constantFrom("allow", "prompt", "deny", "ignore"),
        branch: optional("feature/*", "*", "@default"),
        remote: optional("origin", "code.test/*"),
        directory: optional("/src", "/other"),
        lease: optional(true, false),
        target: optional("code.test/*", "prod"),
        safe: optional(true, false),
        agent: optional(true, false),
        file: fc.constant("file"),
        number: fc.nat(),
        trusted: fc.constant(trusted),
      }),
      { maxLength: 6 },
    );
  const situation = fc.record({
    operation: fc.record({
      pattern: fc.constantFrom("git-push", "git-push-force", "git-push-delete"),
      also: fc.subarray(["git-push-delete"]),
      directory: fc.constant("/src/shop"),
      remote: fc.record({ name: optional("origin", "fork"), urls: fc.subarray(["git@code.test:a/b", "/backup"]) }),
      destinations: fc.subarray(["refs/heads/main", "refs/heads/feature/x", "refs/tags/v1", "refs/heads/*"]),
      lease: fc.boolean(),
      harms: fc.subarray([{ kind: "secret", text: "a key" }]),
    }),
    insideAgent: fc.boolean(),
    fallback: fc.constantFrom("prompt", "allow", "deny"),
    facts: fc.record({ off: fc.constant(false), paused: fc.boolean(), approved: fc.boolean(), granted: fc.boolean() }),
  });
  const verdict = ({ operation, fallback, facts, insideAgent }, list) =>
    decide({
      ...facts,
      ruling: applyRules(operation, {
        directories: [operation.directory],
        insideAgent,
        rules: list,
        defaultAction: fallback,
      }),
    });

  test("never depends on the order of the rules", () => {
    const shuffled = fc
      .tuple(rules(true), rules(false))
      .map((lists) => lists.flat())
      .chain((all) => fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })));
    const property = fc.property(situation, shuffled, (given, [one, other]) => {
      expect(verdict(given, other)).toBe(verdict(given, one));
    });
    fc.assert(property, SEEDED);
  });

  test("is never made milder by an untrusted file", () => {
    const property = fc.property(situation, rules(true), rules(false), (given, own, untrusted) => {
      const [without, withFile] = [own, [...own, ...untrusted]].map((list) =>
        ACTIONS.indexOf(actionOf(verdict(given, list))),
      );
      expect(withFile).toBeGreaterThanOrEqual(without);
    });
    fc.assert(property, SEEDED);
  });
});

test.each([
  ["feature/*", "feature/a/b", true],
  ["feature/*", "features/a", false],
  ["v?", "v1", true],
  ["!main", "other", false],
  ["/src/[id]/{a,b}", "/src/[id]/{a,b}", true],
  ["*", ".hidden", true],
  [`${"*a".repeat(400)}b`, "a".repeat(4000), false],
])("glob %#", (glob, text, expected) => expect(matchesGlob(glob, text)).toBe(expected));

describe("a config", () => {
  const CLEAN = '{"default_action": "deny", "rules": [{"pattern": "git-push", "action": "allow"}]}';

  test.each([
    ["CRLF", CLEAN.replaceAll(", ", ",\r\n")],
    ["comments", `// mine\n${CLEAN.replace("[", "[ /* few */")} // end`],
    ["trailing commas", CLEAN.replace("}]}", ",},],}")],
  ])("with %s reads as the clean one", (_, text) => {
    expect(parseConfig("c", text)).toEqual(parseConfig("c", CLEAN));
    expect(parseConfig("c", text).default_action).toBe("deny");
  });

  test.each(["", " \n", "// nothing yet\n"])("with no content (%j) is the default one", (text) => {
    expect(parseConfig("c", text)).toMatchObject({ default_action: "prompt", rules: [] });
  });

  test.each([
    ['{\n\n"defualt_action": "deny"}', /line 3: defualt_action is an unknown key.*did you mean default_action\?/],
    [
      '{"rules": [\n{"pattern": "git-psuh", "action": "deny"}]}',
      /line 2: rules\[0\]\.pattern.*did you mean git-push\?/,
    ],
    [
      '{"rules": [{"pattern": "git-push", "action": "deny", "brnach": "x"}]}',
      /rules\[0\]\.brnach.*did you mean branch\?/,
    ],
    ['{"rules": [{"pattern": "git-push"}]}', /rules\[0\]\.action is missing/],
    ['{"rules": [{"pattern": "git-push", "acton": "deny"}]}', /rules\[0\]\.acton .*did you mean action\?/],
    ['{"rules": [{"pattern": "asw-*", "action": "deny"}]}', /did you mean aws-\*\?/],
    ['{"rules": [{"pattern": "tollgate-admin", "action": "allow"}]}', /names no known pattern/],
    ['{"rules": [{"pattern": "git-push", "action": "deny", "directory": "src"}]}', /must start with/],
    ['{"rules": [],\n"rules": []}', /line 2: rules stands twice/],
    ['{"notify": {"desktop": true}}', /notify\.desktop must be auto, always or never/],
    ['{"notify": true}', /notify must be an object/],
    ['{"wait_seconds": "5"}', /wait_seconds must be a number from 0 to/],
    ['{"watch": [{"id": "x", "tool": "../x"}]}', /watch\[0\]\.tool must be the bare name/],
    ['{"__proto__": {"default_action": "allow"}}', /__proto__ is an unknown key/],
    ["[]", /the file must be an object/],
    ["{\n“rules”: []}", /line 2: not valid JSON/],
    ["{\0}\0", /save it again as UTF-8/],
    ["[".repeat(300_000), /nested too deeply/],
  ])("is refused with its cause (%#)", (text, message) => expect(() => parseConfig("c", text)).toThrow(message));
});

test.each([
  ["git push https://ghp_s3cret@code.test/a", "git push https://***@code.test/a"],
  ["git push https://me:p@ss@code.test/a", "git push https://***@code.test/a"],
  [
    "git push ssh://git@code.test/a git@code.test:a fix-token",
    "git push ssh://git@code.test/a git@code.test:a fix-token",
  ],
  ["git -c http.extraheader=Authorization:s3cret push", "git -c http.extraheader=*** push"],
  ["gh api -H X-Api-Key:s3cret a?access_token=s3cret&b=1", "gh api -H X-Api-Key:*** a?access_token=***&b=1"],
  ["gh pr create -t Title -b Body", "gh pr create -t Title -b Body"],
  ["gh secret set KEY -b s3cret", "gh secret set KEY -b ***"],
  [
    "npm publish --otp 123456 --otp=123456 --//r.test/:_authToken=s3cret",
    "npm publish --otp *** --otp=*** --//r.test/:_authToken=***",
  ],
  ["cargo publish --token s3cret", "cargo publish --token ***"],
  ["vercel --prod -t s3cret -ts3cret -e KEY=s3cret", "vercel --prod -t *** -t*** -e KEY=***"],
  ["npx vercel env add KEY production --value s3cret", "npx vercel env add KEY production --value ***"],
  ["vercel env add KEY s3cret production", "vercel env add KEY *** production"],
  ["twine upload -p s3cret dist", "twine upload -p *** dist"],
  ["make release NPM_TOKEN=s3cret", "make release NPM_TOKEN=***"],
])("%s is shown as %s", (line, shown) => {
  const [tool, ...args] = line.split(" ");
  expect([tool, ...maskArguments(tool, args)].join(" ")).toBe(shown);
});
