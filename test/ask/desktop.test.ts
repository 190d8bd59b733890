import { describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { onCleanUp } from "../support/cleanup";
import { installed, REAL_GIT, type Sandbox, until } from "../support/sandbox";
import { waitingPush } from "../support/waiting";

const has = (...programs: string[]) => programs.every((program) => Bun.which(program));

/** Starts a server that prints its address once it is ready. */
async function serve(box: Sandbox, command: string[]) {
  const server = Bun.spawn(command, { env: box.env, stdio: ["ignore", "pipe", "ignore"] });
  onCleanUp(() => server.kill());
  const { value } = await server.stdout.getReader().read();
  return Buffer.from(value as Uint8Array)
    .toString()
    .trim();
}

async function withDesktop() {
  const box = await installed();
  box.env.DISPLAY = `:${await serve(box, ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"])}`;
  box.commit("Keep <b>this</b> & \\n as text → é");
  return box;
}

describe.skipIf(!has("Xvfb", "xdotool", "zenity"))("a real zenity dialog (needs Xvfb, xdotool and zenity)", () => {
  async function withDialog() {
    const box = await withDesktop();
    const push = await waitingPush(box);
    const find = async () => (await box.sh("xdotool search --onlyvisible --name tollgate")).out.trim();
    return { box, ...push, find, window: await until(find) };
  }

  test("a click on Allow once pushes", async () => {
    const { box, done, window } = await withDialog();
    await until(async () => {
      await box.sh(
        `eval $(xdotool getwindowgeometry --shell ${window}); xdotool mousemove --window ${window} $((WIDTH - 40)) $((HEIGHT - 22)) click 1`,
      );
      return box.log().length;
    });
    expect((await done).code).toBe(0);
    expect(box.log()).toMatchObject([{ decision: "allowed-once", channel: "desktop" }]);
  });

  test("a reason can be typed after its second button", async () => {
    const { box, done, window, find } = await withDialog();
    await box.sh(`xdotool windowfocus --sync ${window} key Tab space`);
    const entry = await until(async () => (await find()).split("\n").find((each) => each && each !== window));
    await box.sh(`xdotool windowfocus --sync ${entry} type 'rebase first'; xdotool key Return`);
    expect((await done).code).toBe(77);
    expect(box.log()).toMatchObject([{ channel: "desktop", reason: "rebase first" }]);
  });

  test("a stray Enter or space approves nothing", async () => {
    const { box, done, window, find } = await withDialog();
    await box.sh(`xdotool windowfocus --sync ${window} key Return space Return Escape`);
    await until(async () => !(await find()));
    for (const { id } of await box.json("pending")) await box.tollgate("deny", id);
    expect((await done).code).toBe(77);
  });
});

describe.skipIf(!has("Xvfb", "dbus-daemon", "dunst", "notify-send"))(
  "a real notification (needs Xvfb, D-Bus, dunst and notify-send)",
  () => {
    async function withNotification() {
      const box = await withDesktop();
      box.env.DBUS_SESSION_BUS_ADDRESS = await serve(box, ["dbus-daemon", "--session", "--nofork", "--print-address"]);
      const menu = box.script("menu", "grep 'Allow once'");
      box.write(".config/dunst/dunstrc", `[global]\ndmenu = ${menu}\n`);
      for (const program of [REAL_GIT, Bun.which("notify-send") as string]) {
        symlinkSync(program, join(box.tools, program.split("/").at(-1) as string));
      }
      const push = await waitingPush(box, { env: { PATH: `${box.bin}:${box.tools}` } });
      const shown = async () => Number((await box.sh("dunstctl count displayed")).out);
      await until(shown);
      return { box, ...push, shown };
    }

    test("its action answers", async () => {
      const { box, done } = await withNotification();
      await box.sh("dunstctl context");
      expect((await done).code).toBe(0);
      expect(box.log()).toMatchObject([{ decision: "allowed-once", channel: "desktop" }]);
    });

    test("it is taken down when the request is answered elsewhere", async () => {
      const { box, id, shown } = await withNotification();
      await box.tollgate("deny", id);
      await until(async () => (await shown()) === 0);
      expect((await box.sh("dunstctl history")).out).toContain("Keep &lt;b&gt;this&lt;/b&gt; &amp; \\\\n as text");
    });
  },
);
