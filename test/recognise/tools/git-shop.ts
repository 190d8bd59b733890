import { realWorld } from "../../../src/recognise/real-world";
import { git } from "../../../src/recognise/tools/git";
import { type Options, REAL_GIT, Sandbox } from "../../support/sandbox";

/** A repository on main with two more branches and a tag, whose remote also has `old`, and the grammar to read it. */
export function shop() {
  const box = new Sandbox().withRepository();
  box.git("branch", "feature/x");
  box.git("branch", "bug-fix");
  box.git("tag", "v1");
  box.git("push", "-q", "origin", "main~:refs/heads/old");
  const real = realWorld(() => REAL_GIT);
  const lookUps: string[][] = [];

  /** `failing` names the look-up that gets no answer. */
  function read(line: string | string[], options: Options & { failing?: string } = {}) {
    lookUps.length = 0;
    const args = typeof line === "string" ? line.split(" ") : line;
    const call = { tool: "git", args, cwd: options.cwd ?? box.work, env: { ...box.env, ...options.env } };
    return git.read(call, {
      ...real,
      git(words, place) {
        lookUps.push([...words]);
        return words.includes(options.failing) ? undefined : real.git(words, place);
      },
    });
  }

  const push = (...args: Parameters<typeof read>) => read(...args).operations?.[0];
  return { box, read, push, lookUps };
}
