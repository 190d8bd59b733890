/** Starts the program of `tollgate run`, and follows it as it is stopped, continued and ended. */
import { stillWaitText } from "../ask/question";
import { type Ending, type Job, startJob } from "../os/job";
import type { Keyboard } from "../os/keyboard";
import { openPty } from "../os/pty";
import { newInbox, watchQueue } from "./inbox";
import { newRelay } from "./relay";

const QUIET_MS = 10;
/** More than a terminal can have in store: the rest comes from something that the program left running. */
const LAST_BYTES = 256 * 1024;

/** `starter` gives the arguments that make this binary start the program on a terminal. */
export async function proxy(keyboard: Keyboard, run: string, starter: (pty: string) => string[]): Promise<Ending> {
  const pty = openPty(keyboard.fd);
  const inbox = newInbox(run);
  const relay = newRelay(keyboard, pty, inbox);
  const fault = Promise.withResolvers<never>();
  let received = 0;
  let listening: AbortController | undefined;

  async function drain(): Promise<void> {
    const limit = received + LAST_BYTES;
    for (let before = -1; received > before && received < limit; ) {
      before = received;
      await Bun.sleep(QUIET_MS);
    }
  }

  async function stopWith(job: Job): Promise<void> {
    listening?.abort();
    listening = undefined;
    relay.suspend();
    await drain();
    keyboard.release();
    // After `bg` it stops again, as any program that needs the terminal does. The wait lets a `kill` be noticed.
    let stop = "SIGTSTP";
    do {
      process.kill(0, stop);
      stop = "SIGTTIN";
      if (keyboard.inBackground()) await Bun.sleep(QUIET_MS);
    } while (keyboard.inBackground() && !job.isEnding());
    retake();
    job.signal("SIGCONT");
  }

  function retake(): void {
    if (keyboard.inBackground()) return;
    keyboard.take();
    relay.resume();
    if (listening) return;
    listening = new AbortController();
    const { signal } = listening;
    keyboard.read(relay.input, signal).then(() => signal.aborted || job.signal("SIGHUP"), fault.reject);
  }

  watchQueue(() => {
    inbox.reload();
    relay.refresh();
  });
  const job = startJob(starter(pty.path), stopWith);
  process.on("SIGWINCH", relay.resize);
  process.on("SIGCONT", retake);
  try {
    retake();
    process.on("uncaughtException", fault.reject);
    pty
      .read((bytes) => {
        received += bytes.length;
        relay.output(bytes);
      })
      .catch(fault.reject);
    const ending = await Promise.race([job.ended, fault.promise]);
    // What is typed from here on is for the shell.
    listening?.abort();
    relay.suspend();
    await drain();
    relay.suspend(ending.signal !== undefined);
    inbox.reload();
    const { waiting, late } = inbox.contents();
    if (waiting + late.length > 0)
      keyboard.write(`tollgate: ${stillWaitText(waiting + late.length)}. To answer, run \`tollgate approve\`.\r\n`);
    return ending;
  } finally {
    relay.suspend();
    keyboard.release();
  }
}
