import { expect, test } from "bun:test";
import { join } from "node:path";
import { until } from "../support/sandbox";
import { approved, arrange, COLLEAGUE, exitOf, onBranch, questionOf } from "./team";

const GITEA = Bun.which("gitea");
const [USER, PASSWORD] = ["owner", "a-long-password"];

test.skipIf(!GITEA)(
  "push, force and undo over HTTP with a password, against Gitea (needs gitea)",
  async () => {
    const box = await onBranch();
    const probe = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response() });
    const { port } = probe;
    await probe.stop();
    const [root, address] = [join(box.root, "gitea"), `127.0.0.1:${port}`];
    const config = box.write(
      join(root, "app.ini"),
      `WORK_PATH = ${root}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://${address}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = ${root}/gitea.db
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[oauth2]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error`,
    );
    const env = { PATH: "/usr/bin:/bin", USER: process.env.USER ?? "root" };
    const gitea = (...args: string[]) =>
      box.start([GITEA as string, "--config", config, ...args], { env, timeout: 170_000 });
    expect(await gitea("migrate").done).toMatchObject({ code: 0 });
    const account = ["--username", USER, "--password", PASSWORD, "--email", "owner@example.invalid"];
    expect(await gitea("admin", "user", "create", ...account, "--must-change-password=false").done).toMatchObject({
      code: 0,
    });
    gitea("web");
    const headers = { Authorization: `Basic ${btoa(`${USER}:${PASSWORD}`)}`, "Content-Type": "application/json" };
    const post = (path: string, body: object) =>
      fetch(`http://${address}/api/v1/${path}`, { method: "POST", headers, body: JSON.stringify(body) }).then(
        (reply) => reply.ok,
        () => false,
      );
    await until(() => post("user/repos", { name: "shop", private: true, default_branch: "main" }));

    box.write(".git-credentials", `http://${USER}:${PASSWORD}@${address}\n`);
    await arrange(
      box,
      `git config --global credential.helper store; git remote set-url origin http://${address}/${USER}/shop.git
      git push -q origin main vat; theirs vat one; change more`,
    );
    expect(await post(`repos/${USER}/shop/branch_protections`, { rule_name: "main", enable_push: true })).toBe(true);
    const tips = () => box.git("ls-remote", "origin");
    const before = tips();

    expect(await questionOf(box, "git push -f")).toContain(`${COLLEAGUE}: Add one`);
    expect((await approved(box, "git push -f")).code).toBe(0);
    expect(tips()).not.toBe(before);
    box.git("gc", "-q", "--prune=now");
    expect((await approved(box, "tollgate undo")).code).toBe(0);
    expect(tips()).toBe(before);

    box.config({ default_action: "allow" });
    expect(await exitOf(box, "git push origin vat:main")).toBe(0);
    expect(await box.tollgate("undo")).toMatchObject({ code: 1, err: expect.stringMatching(/protected.*refused/s) });
    expect(await exitOf(box, "git push -f origin main")).toBe(1);
    expect((await box.tollgate("undo", box.log().at(-1).id)).err).toContain("never landed");
    expect((await box.tollgate("log", "-n", "1")).out).toContain("rejected");

    box.config({});
    box.git("config", "--global", "--unset", "credential.helper");
    expect(await questionOf(box, "git push origin :vat")).toContain("could not be asked");
    expect(box.read(".tollgate/audit.log")).not.toContain(PASSWORD);
  },
  180_000,
);
