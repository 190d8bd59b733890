import { attempt } from "./errors";
import { userHome } from "./paths";

export const LOGIN_SECONDS = 5;

const SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin";
/** What a new terminal has before its shell starts. All else was set by start-up files, which must set it again. */
const INHERITED = /^(HOME|USER|LOGNAME|SHELL|TERM|TMPDIR|LANG|LC_\w+|ZDOTDIR|XDG_\w+)$/;
const MARK = "tollgate-probe";

async function betweenMarks(output: ReadableStream<Uint8Array>): Promise<string | undefined> {
  const decoder = new TextDecoder();
  let text = "";
  // The output is not read to its end, since a program that a start-up file has left running may hold it open.
  for await (const chunk of output) {
    text += decoder.decode(chunk, { stream: true });
    const [, answer, after] = text.split(`${MARK}\n`);
    if (after !== undefined) return answer;
  }
  return undefined;
}

/** What `script` prints in a fresh shell that has no terminal. Undefined if the shell fails or takes too long. */
export async function inFreshShell(
  shell: string,
  flags: readonly string[],
  script: string,
): Promise<string | undefined> {
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
  const child = attempt(() =>
    Bun.spawn([shell, ...flags, "-c", `echo ${MARK}; ${script}; echo ${MARK}`], {
      cwd: userHome(),
      env: { ...Object.fromEntries(inherited), PATH: SYSTEM_PATH },
      stdio: ["ignore", "pipe", "ignore"],
      detached: true,
    }),
  );
  if (!child) return undefined;
  const answer = await Promise.race([betweenMarks(child.stdout), Bun.sleep(LOGIN_SECONDS * 1000)]);
  // The whole process group is killed, so that the command in which the shell hangs ends too.
  if (answer === undefined) attempt(() => process.kill(-child.pid, "SIGKILL"));
  return answer ?? undefined;
}
