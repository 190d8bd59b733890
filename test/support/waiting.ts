import { join } from "node:path";
import { installed, type Options, type Sandbox, until } from "./sandbox";

/** With a channel that shows nothing, so that a command without a terminal waits. */
export async function withNotifier(config: object = {}) {
  const box = await installed();
  box.config({ notify: { command: ["true"] }, ...config });
  return box;
}

export function pendingId(box: Sandbox): Promise<string> {
  return until(async () => (await box.json("pending"))[0]?.id);
}

export async function waitingPush(box: Sandbox, options?: Options) {
  const started = box.start([join(box.bin, "git"), "push", "origin", "main"], options);
  return { ...started, id: await pendingId(box) };
}
