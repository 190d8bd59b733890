import { expect, test } from "bun:test";
import { BINARY, Sandbox } from "./support/sandbox";
import { Terminal } from "./support/terminal";

test("the question appears over the program's screen, with nothing installed, and the screen comes back", async () => {
  const box = new Sandbox().withRepository();
  box.script("agent", `echo working; read -r; setsid -w git push origin main &>/dev/null; read -r line; exit $line`);
  const terminal = new Terminal(box);
  const end = terminal.enter(`${BINARY} run -- agent`);
  await terminal.see("working");
  const before = terminal.text();
  terminal.type("\r");
  await terminal.see("then Enter");
  expect(terminal.text()).toEndWith("\ntollgate: allow git [push origin main]? [y/n/a]");
  terminal.type("y\r");
  await terminal.see("run -- agent");
  expect(terminal.text()).toBe(before);
  terminal.type("7\r");
  expect(await end()).toBe(7);
  expect(box.pushed()).toBe(true);
});
