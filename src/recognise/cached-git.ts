import { type Budget, isLate } from "./shell/budget";
import type { Env, World } from "./vocabulary";

const envKeys = new WeakMap<Env, string>();

/** Two sets of variables have the same key if they differ only in what follows from a script's directory. */
export function environmentKey(env: Env): string {
  return envKeys.getOrInsertComputed(env, () => {
    const PATH = env.PATH?.split(":").filter((directory) => !directory.endsWith("/node_modules/.bin"));
    return String(Bun.hash(JSON.stringify({ ...env, PATH, PWD: undefined, OLDPWD: undefined })));
  });
}

/** This world asks git nothing twice, and nothing once the time is up. A tool that gets no answer assumes the worst. */
export function withCachedGit(world: World, budget: Budget): World {
  const answers = new Map<string, ReturnType<World["git"]>>();
  return {
    ...world,
    git(args, call, timeoutMs) {
      const key = JSON.stringify([args, call.cwd, environmentKey(call.env), call.input]);
      return answers.getOrInsertComputed(key, () => (isLate(budget) ? undefined : world.git(args, call, timeoutMs)));
    },
  };
}
