import { describe, expect, test } from "bun:test";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { phone } from "../../src/ask/channels/phone";
import { notificationFor } from "../../src/ask/phone/notification";
import { androidLink, newPairing } from "../../src/cli/pair-phone";
import { refusal } from "../support/hook";
import { NTFY, Ntfy, standIn, TOKEN, TOPIC } from "../support/ntfy";
import { BINARY, installed, type Sandbox, until } from "../support/sandbox";
import { Terminal } from "../support/terminal";
import { pendingId, waitingPush } from "../support/waiting";

function pair(box: Sandbox, server: string, config: object = {}, more: object = {}) {
  box.config({ notify: { ntfy: { server, topic: TOPIC, ...more } }, ...config });
}

async function paired(config?: object, more?: object) {
  const box = await installed();
  const ntfy = await new Ntfy(box).start();
  pair(box, ntfy.url, config, more);
  return { box, ntfy };
}

const NO_WAIT = { wait_seconds: 0 };
const ntfyIn = (box: Sandbox) => Bun.JSONC.parse(box.read(".tollgate/config.json")).notify?.ntfy;
const topicIn = (text: string) => text.match(/tollgate-[0-9a-f]{32}/)?.[0] as string;

describe.skipIf(!NTFY)("a paired phone (needs ntfy)", () => {
  test.each([
    ["Allow", 0, "allowed-once"],
    ["Refuse", 77, "denied"],
  ])("shows the preview at once where nothing else does, and %s answers", async (button, code, decision) => {
    const { box, ntfy } = await paired();
    const push = await waitingPush(box);
    const shown = await ntfy.notification();
    expect(shown.message).toMatch(/^! main .*\ngit \[push origin main\]\n.*main → origin.*Fix the VAT table/s);
    await ntfy.tap(shown, button);
    expect((await push.done).code).toBe(code);
    expect(box.pushed()).toBe(code === 0);
    expect(box.log()).toMatchObject([{ decision, channel: "phone" }]);
    await ntfy.withdrawal(shown);
  });

  test("has a third button for the branch, which a late tap makes a plain yes", async () => {
    const { box, ntfy } = await paired();
    const env = { TOLLGATE_SESSION: "one" };
    const push = await waitingPush(box, { env });
    const shown = await ntfy.notification();
    expect(shown.message).toEndWith("Allow for branch: main on origin, this session");
    await ntfy.tap(shown, "Allow for branch");
    await push.done;
    box.commit("More");
    expect((await box.sh("git push", { env })).code).toBe(0);

    pair(box, ntfy.url, NO_WAIT);
    await box.sh("git push origin main:vat", { env });
    await ntfy.tap(await ntfy.notification(2), "Allow for branch");
    await box.sh("git push origin main:vat", { env });
    expect(box.decisions()).toEqual(["allowed-session", "allowed-session", "unanswered", "allowed-once"]);
  });

  test("is left alone while a person answers on the terminal", async () => {
    const { box, ntfy } = await paired();
    expect(await new Terminal(box).answer("git push", "y\r")).toBe(0);
    expect(await ntfy.events("message")).toEqual([]);
  });

  test("allows nothing for a replayed, forged or stale message", async () => {
    const { box, ntfy } = await paired(NO_WAIT);
    await box.sh("git push");
    const used = await ntfy.notification();
    await ntfy.tap(used, "Allow");
    expect((await box.sh("git push")).code).toBe(0);

    // The very same push once more.
    box.git("push", "-qf", "origin", "HEAD~:main");
    await box.sh("git push");
    const stale = await ntfy.notification(2);
    const secret = stale.actions[0].body;
    await ntfy.tap(used, "Allow");
    for (const forged of ["once", stale.sequence_id, secret.slice(1), `${secret}0`, JSON.stringify(stale)]) {
      await ntfy.tap(stale, "Allow", forged);
    }
    expect((await box.sh("git push")).code).toBe(75);

    box.commit("Something else");
    await ntfy.tap(stale, "Allow");
    expect((await box.sh("git push")).code).toBe(75);
    await ntfy.withdrawal(stale);
    expect(box.decisions().filter((decision) => decision !== "unanswered")).toEqual(["allowed-once"]);
  });

  test.each([
    [["Allow"], 0],
    [["Refuse", "Allow"], 77],
    [["Allow", "Refuse"], 77],
    [["Allow", "Refuse", "Allow"], 77],
  ])("has the late taps %j counted when the command comes again, and rings once", async (taps, code) => {
    const { box, ntfy } = await paired(NO_WAIT);
    expect((await box.sh("git push; git push")).code).toBe(75);
    for (const button of taps) await ntfy.tap(await ntfy.notification(), button);
    expect(await new Terminal(box).run("git push origin HEAD")).toBe(code);
    expect(box.log().at(-1).channel).toBe("phone");
    expect(await ntfy.events("message")).toHaveLength(1);
  });

  test.each(["tollgate approve $ID", "tollgate deny $ID", "tollgate revoke", "tollgate phone --off"])(
    "loses a question that nothing waits for after %s",
    async (line) => {
      const { box, ntfy } = await paired(NO_WAIT);
      await box.sh("git push");
      expect((await box.sh(line, { env: { ID: await pendingId(box) } })).code).toBe(0);
      await ntfy.withdrawal(await ntfy.notification());
      expect(readdirSync(join(box.home, "requests/phone"))).toEqual([]);
    },
  );

  test("allows no push that has come to destroy more than it showed", async () => {
    const { box, ntfy } = await paired(NO_WAIT);
    await box.sh("git push --force");
    await ntfy.tap(await ntfy.notification(), "Allow");
    const colleague = "GIT_AUTHOR_EMAIL=other@example.invalid git commit-tree -p main -m Theirs main^{tree}";
    await box.sh(`git update-ref refs/heads/main $(${colleague})`, { cwd: box.remote });
    expect((await box.sh("git push --force")).code).toBe(75);
    expect((await ntfy.notification(2)).message).toContain("discards 1 commit");
  });

  test("is heard again after the server has restarted", async () => {
    const { box, ntfy } = await paired();
    const push = await waitingPush(box);
    const shown = await ntfy.notification();
    await until(() => box.read(`.tollgate/requests/phone/${push.id}.json`).includes('"sent"'));
    await ntfy.stop();
    await ntfy.start();
    await ntfy.tap(shown, "Allow");
    expect((await push.done).code).toBe(0);
  });

  test.each<[string, () => Response | Promise<Response>]>([
    ["stalls", () => new Promise(() => undefined)],
    ["answers 429", () => new Response("{}", { status: 429 })],
    ["answers 502", () => new Response("", { status: 502 })],
  ])("rings although the server %s at first", async (_, trouble) => {
    const { box, ntfy } = await paired();
    let calls = 0;
    const proxy = ntfy.behindProxy(() => (calls++ === 0 ? trouble() : undefined));
    pair(box, proxy);
    const push = await waitingPush(box);
    await ntfy.tap(await ntfy.notification(), "Allow");
    expect(await push.done).toMatchObject({ code: 0, err: expect.stringContaining("keeps trying") });
  });

  test("rings once a server that was down is back", async () => {
    const { box, ntfy } = await paired();
    await ntfy.stop();
    const { done } = box.start(["sh", "-c", "git push 2> ~/told"]);
    await until(() => box.read("told").includes("cannot be reached"));
    await ntfy.start();
    await ntfy.tap(await ntfy.notification(), "Allow");
    expect((await done).code).toBe(0);
  });

  test("is refused by Allow and then Refuse while the connection was down", async () => {
    const { box, ntfy } = await paired();
    let isDown = true;
    pair(
      box,
      ntfy.behindProxy(({ method }) => (isDown && method === "GET" ? new Response("", { status: 503 }) : undefined)),
    );
    const push = await waitingPush(box);
    for (const button of ["Allow", "Refuse"]) await ntfy.tap(await ntfy.notification(), button);
    isDown = false;
    expect((await push.done).code).toBe(77);
  });

  test("rings at once when the desktop dialog cannot be shown", async () => {
    const { box, ntfy } = await paired({ wait_seconds: 20 });
    delete box.env.SSH_CONNECTION;
    box.script("osascript", "exit 1");
    const push = await waitingPush(box);
    await ntfy.tap(await ntfy.notification(), "Allow");
    expect((await push.done).code).toBe(0);
  });

  test("gets no subject if so set, of a commit that is sent or of one that is lost", async () => {
    const { box, ntfy } = await paired(NO_WAIT, { subjects: false });
    box.git("push", "-q");
    box.git("reset", "-q", "--hard", "HEAD~");
    box.commit("Round the totals");
    await box.sh("git push --force");
    const shown = JSON.stringify(await ntfy.notification());
    expect(shown).toContain("main → origin");
    expect(shown).not.toMatch(/VAT|Round/);
  });

  test("works through a server that wants a token, and no secret is printed or logged", async () => {
    const box = await installed();
    const ntfy = await Ntfy.locked(box).start();
    pair(box, ntfy.url, NO_WAIT, { token: TOKEN });
    await box.sh("git push");
    // As the question is on the phone already, the phone joins the notifier at once.
    const command = ["sh", "-c", "cat > ~/payload"];
    box.config({ notify: { command, ntfy: { server: ntfy.url, topic: TOPIC, token: TOKEN } } });
    const push = await waitingPush(box, { env: { BUN_CONFIG_VERBOSE_FETCH: "curl" } });
    const shown = await ntfy.notification();
    const lines = ["pending", "pending --json", "status", "status --json", "doctor --json", `show ${push.id}`];
    await until(() => box.read("payload"));
    const printed = await box.sh(`${lines.map((line) => `tollgate ${line};`).join("")} ps -A -ww -o args`);
    await ntfy.tap(shown, "Allow");
    const pushed = await push.done;
    expect(pushed.code).toBe(0);
    await ntfy.withdrawal(shown);

    const files = ["payload", ".tollgate/audit.log", `.tollgate/requests/${push.id}.json`].map((file) =>
      box.read(file),
    );
    for (const text of [printed.out + printed.err, pushed.out + pushed.err, ...files]) {
      expect(text).not.toBe("");
      for (const secret of [TOPIC, TOKEN, ...shown.actions.map(({ body }) => body)]) expect(text).not.toContain(secret);
    }
  });

  test("is named by doctor only while its server answers", async () => {
    const { box, ntfy } = await paired();
    const report = async () =>
      (await box.json("doctor")).findings.filter(({ check }) => ["channels", "phone"].includes(check));
    expect(await report()).toContainEqual(expect.objectContaining({ check: "phone", level: "ok" }));
    expect((await report())[0].message).toContain("on your phone");
    await ntfy.stop();
    expect(await report()).toContainEqual(expect.objectContaining({ check: "phone", level: "warning" }));
    expect((await report())[0].message).toContain("shown nowhere");
  });
});

test.each<[string, (request: Request) => Response | Promise<Response>, string]>([
  ["never answers", () => new Promise(() => undefined), "no answer in time"],
  ["limits requests", () => new Response("{}", { status: 429 }), "is limiting requests"],
  ["is a web page", ({ url }) => new Response(`<html>\x1b[2J${url}`), "does not answer as ntfy does"],
  ["says nothing", () => new Response("", { status: 200 }), "does not answer as ntfy does"],
  ["redirects", () => Response.redirect("/elsewhere"), "answered 302"],
])("a server that %s shows nothing and holds up no other channel", async (_, answer, cause) => {
  const box = await installed();
  pair(box, standIn(answer).url.origin, NO_WAIT);
  const { code, err } = await box.sh("git push");
  expect(code).toBe(75);
  expect(err).toContain(cause);
  expect(err).not.toContain(TOPIC);
  expect(await new Terminal(box).answer("git push", "y\r")).toBe(0);
});

test("a server that limits requests is not asked again before it allows that", async () => {
  const box = await installed();
  let calls = 0;
  pair(box, standIn(() => new Response(String(calls++), { status: 429 })).url.origin, { wait_seconds: 3 });
  expect([(await box.sh("git push")).code, calls]).toEqual([75, 1]);
});

test("a server that refuses the token is not tried again", async () => {
  const box = await installed();
  pair(box, standIn(() => new Response("", { status: 403 })).url.origin, { wait_seconds: 600 }, { token: TOKEN });
  expect(await box.sh("git push")).toMatchObject({ code: 75, err: expect.stringContaining("refuses the token") });
});

test("the phone joins another channel after 30 seconds", () => {
  const notify = { ntfy: { server: "https://ntfy.test", topic: TOPIC } };
  expect([true, false].map((shownElsewhere) => phone.joinsAfter({ notify, shownElsewhere }))).toEqual([30_000, 0]);
  expect(phone.joinsAfter({ notify: {} })).toBeUndefined();
});

test("a config that is broken at a secret does not print it", async () => {
  const box = await installed();
  box.write(".tollgate/config.json", `{"notify": {"ntfy": {"server": "http://127.0.0.1:1", "token": ${TOKEN}}}}`);
  const { code, err } = await box.sh("git push");
  expect(code).toBe(78);
  expect(err + box.read(".tollgate/audit.log")).not.toContain(TOKEN.slice(0, 12));
});

test("a long question starts with every harm, keeps the command, and has no foreign text in the title", () => {
  const harm = ["  ! discards 99 commits", ...Array(99).fill("      5d5c220 Ada: <😀>"), "  ! adds a secret: .env"];
  const request = {
    id: "a1",
    binary: "git",
    args: Array(99).fill("=?UTF-8?Q?é?="),
    context: [...harm, "  ~/shop  main → origin"],
    harmLines: harm.length,
    offers: [],
  };
  const ntfy = { server: "https://ntfy.test", topic: TOPIC, subjects: true };
  const { title, message } = notificationFor(request, { once: "1", deny: "2" }, ntfy);
  expect(title).toBe("tollgate: allow this? (a1)");
  expect(message).toMatch(/^! discards 99.*\n! adds a secret: .env\ngit \[=.*\n~\/shop .*tollgate show a1/s);
  expect(Buffer.byteLength(message)).toBeLessThanOrEqual(1050);
});

describe("pairing", () => {
  const own = { server: "https://ntfy.test", topic: TOPIC, token: TOKEN, subjects: false };

  test("takes the public server only if there is no other, and keeps a token for its own server", () => {
    expect(newPairing({}, undefined, undefined)).toMatchObject({ server: "https://ntfy.sh", subjects: true });
    expect(newPairing({}, own, undefined)).toEqual({ ...own, topic: expect.stringMatching(/^tollgate-[0-9a-f]{32}$/) });
    expect(newPairing({ server: "https://ntfy.test/" }, own, undefined).token).toBe(TOKEN);
    expect(newPairing({ server: "https://other.test" }, own, undefined).token).toBeUndefined();
  });

  test.each(["", "ntfy.test", "ftp://ntfy.test", "https://me:pw@ntfy.test", "https://ntfy.test?auth=x", "http://:"])(
    "refuses the server %j",
    (server) => expect(() => newPairing({ server }, undefined, undefined)).toThrow(/^the server must/),
  );

  test.each([
    ["https://ntfy.test", "ntfy://ntfy.test/t"],
    ["http://10.0.0.2:8080", "ntfy://10.0.0.2:8080/t?secure=false"],
    ["https://home.test/ntfy", undefined],
  ])("gives the Android app a link that it opens, for %s", (server, link) =>
    expect(androidLink({ server, topic: "t" })).toBe(link),
  );

  test("is refused inside an agent and by its hook", async () => {
    const box = await installed();
    const requests: string[] = [];
    const { origin } = standIn(({ url }) => new Response(String(requests.push(url)))).url;
    for (const line of [`tollgate phone --server ${origin}`, "tollgate phone --off"]) {
      const result = await box.sh(line, { env: { CLAUDE_CODE_SESSION_ID: "s1" } });
      expect(result).toMatchObject({ code: 1, err: expect.stringContaining("only a person") });
      expect(await refusal(box, line)).toContain("only a person");
    }
    expect(requests).toEqual([]);
  });

  test.skipIf(!NTFY)("says what leaves, asks for subjects and a token, and ends with a tap (needs ntfy)", async () => {
    const box = await installed();
    const ntfy = await Ntfy.locked(box).start();
    box.write(".tollgate/config.json", '{\n  // mine\n  "notify": { "tmux": false }\n}\n');
    const terminal = new Terminal(box);
    const end = terminal.enter(`tollgate phone --server ${ntfy.url}/`);
    await terminal.see("Send commit subjects too?");
    expect(terminal.text()).toContain(`leaves this machine for ${ntfy.url}.`);
    terminal.type("n\r");
    await terminal.see("Paste an access token");
    terminal.type(`${TOKEN}\r`);
    await terminal.see("tap Allow");
    expect(terminal.text()).toMatch(/([█▀▄ ]{33,}\n){17}/);
    expect(ntfyIn(box)).toBeUndefined();

    const topic = topicIn(terminal.text());
    expect(terminal.text()).toMatch(/upstream-base-url.*opens ntfy:\/\/.*iPhone: tap \+/s);
    expect(terminal.text()).not.toContain(`${ntfy.url}/${topic}`);
    await ntfy.tap(await ntfy.notification(1, topic), "Allow");
    expect(await end()).toBe(0);
    expect(ntfyIn(box)).toEqual({ server: ntfy.url, topic, token: TOKEN, subjects: false });
    expect(statSync(join(box.home, "config.json")).mode & 0o777).toBe(0o600);

    expect((await box.tollgate("phone", "--off")).code).toBe(0);
    expect(ntfyIn(box)).toBeUndefined();
    expect(box.read(".tollgate/config.json")).toMatch(/\/\/ mine.*"tmux": false/s);
  });

  test.skipIf(!NTFY)("changes nothing without the right token, or after Refuse (needs ntfy)", async () => {
    const box = await installed();
    const ntfy = await Ntfy.locked(box).start();
    const line = [BINARY, "phone", "--server", ntfy.url];
    expect((await box.run(line)).err).toMatch(/wants a token.*\n.*TOLLGATE_NTFY_TOKEN/);
    expect((await box.run(line, { env: { TOLLGATE_NTFY_TOKEN: `${TOKEN}x` } })).err).toContain("refuses the token");

    const { done } = box.start(["sh", "-c", '"$@" > ~/out', "sh", ...line], { env: { TOLLGATE_NTFY_TOKEN: TOKEN } });
    await ntfy.tap(await ntfy.notification(1, await until(() => topicIn(box.read("out")))), "Refuse");
    expect(await done).toMatchObject({ code: 1, err: expect.stringContaining("nothing was paired") });
    expect(ntfyIn(box)).toBeUndefined();
  });
});
