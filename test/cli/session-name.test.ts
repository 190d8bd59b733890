import { expect, test } from "bun:test";
import { onCleanUp } from "../support/cleanup";
import { HAS_PROC, installed } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const TMUX = Bun.which("tmux");

test.skipIf(!HAS_PROC)("status names a terminal by its directory (needs /proc)", async () => {
  const box = await installed();
  const terminal = new Terminal(box);
  await terminal.answer("git push", "a\r");
  expect((await box.tollgate("status")).out).toContain("for the terminal in ~/work:");
  await terminal.run("tollgate status");
  expect(terminal.text()).toContain("for this terminal:");
});

test.skipIf(!TMUX)("and by its tmux pane (needs tmux)", async () => {
  const box = await installed();
  const tmux = [TMUX as string, "-S", `${box.root}/tmux`, "-f", "/dev/null"];
  onCleanUp(() => box.run([...tmux, "kill-server"]));
  await new Terminal(box, [...tmux, "new-session", "bash", "--norc"]).answer("git push", "a\r");
  expect((await box.tollgate("status")).out).toContain("for the terminal in ~/work (tmux window 0, pane 0):");
});
