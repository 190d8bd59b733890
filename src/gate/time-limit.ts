/** A timer cannot interrupt synchronous code, so such code gets a view of the machine that stops answering in time. */
import type { World } from "../recognise/vocabulary";

export function tookTooLong(seconds: number): Error {
  return new Error(`it took more than ${seconds} seconds`);
}

/** No program that is started through the result outlasts the limit, and after the limit every use of it throws. */
export function withTimeLimit(world: World, seconds: number): World {
  const deadline = performance.now() + seconds * 1000;

  function checkTime(): void {
    if (performance.now() >= deadline) throw tookTooLong(seconds);
  }

  function checked<Result>(look: (path: string) => Result): (path: string) => Result {
    return (path) => {
      checkTime();
      return look(path);
    };
  }

  function limited(run: World["git"]): World["git"] {
    return (args, call, timeoutMs = Number.POSITIVE_INFINITY) => {
      checkTime();
      const output = run(args, call, Math.min(timeoutMs, Math.ceil(deadline - performance.now()) + 1));
      // A program that was cut off must not be taken for one that had nothing to say.
      checkTime();
      return output;
    };
  }

  return {
    ...world,
    git: limited(world.git),
    gh: world.gh && limited(world.gh),
    readFile: checked(world.readFile),
    list: checked(world.list),
    checkTime,
  };
}
