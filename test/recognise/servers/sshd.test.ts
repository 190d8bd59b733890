import { expect, test } from "bun:test";
import { existsSync, mkdirSync } from "node:fs";
import { userInfo } from "node:os";
import { CAN_ISOLATE, isolate } from "../../support/network";
import { Sandbox, SYSTEM_PATH, until } from "../../support/sandbox";

const [SSHD, RSYNC] = ["sshd", "rsync"].map((name) => Bun.which(name, { PATH: SYSTEM_PATH }));
// sshd changes its user, which only the real root can do inside a namespace.
const CAN_RUN = SSHD && RSYNC && CAN_ISOLATE && process.getuid?.() === 0;

test.skipIf(!CAN_RUN)(
  "against a real sshd, each write is one question and each read is none (needs sshd, rsync and root)",
  async () => {
    const box = new Sandbox().withRepository();
    box.config({ preset: "recommended" });
    await isolate(await box.install(), "web.acme.test");
    await box.sh("ssh-keygen -qt ed25519 -N '' -f ~/key && mount -t tmpfs none /run && mkdir /run/sshd");
    const key = `${box.root}/key`;
    const server = ["-h", key, "-f", "/dev/null", "-D", "-oStrictModes=no", `-oAuthorizedKeysFile=${key}.pub`];
    box.start([
      SSHD as string,
      ...server,
      "-oPidFile=none",
      "-oSubsystem=sftp internal-sftp",
      `-oSetEnv=HOME=${box.root}`,
    ]);
    // ssh finds its config by the account and not by HOME, so every command names it.
    const settings = [
      `IdentityFile ${key}`,
      "StrictHostKeyChecking no",
      "UserKnownHostsFile /dev/null",
      "LogLevel ERROR",
    ];
    const config = `-F ${box.write("ssh-config", [...settings, `User ${userInfo().username}`].join("\n"))}`;
    Object.assign(box.env, { AI_AGENT: "test", GIT_SSH_COMMAND: `ssh ${config}`, RSYNC_RSH: `ssh ${config}` });
    box.env.GIT_ALLOW_PROTOCOL = "ssh";
    await until(async () => (await box.sh(`ssh ${config} web.acme.test true`)).code === 0);
    box.git("remote", "set-url", "origin", `web.acme.test:${box.remote}`);
    box.write("work/dist/index.html", "shop");
    const srv = `${box.root}/srv`;
    mkdirSync(srv);

    for (const [line, pattern, result] of [
      [`ssh ${config} web.acme.test touch ${srv}/flag`, "ssh-write", `${srv}/flag`],
      [`scp ${config} dist/index.html web.acme.test:${srv}/a.html`, "ssh-write", `${srv}/a.html`],
      [`echo put dist/index.html ${srv}/b.html | sftp -q ${config} web.acme.test`, "ssh-write", `${srv}/b.html`],
      [`rsync -a --delete dist/ web.acme.test:${srv}/site`, "ssh-delete", `${srv}/site/index.html`],
      ["git push origin main main:shipped", "git-push", `${box.remote}/refs/heads/shipped`],
    ]) {
      const before = box.log().length;
      expect([line, (await box.sh(line)).code, existsSync(result)]).toEqual([line, 75, false]);
      const [{ id }] = await box.json("pending");
      await box.sh(`tollgate approve ${id}`, { env: { AI_AGENT: undefined } });
      expect([line, (await box.sh(line)).code, existsSync(result)]).toEqual([line, 0, true]);
      expect(box.log().slice(before)).toMatchObject([
        { pattern, decision: "unanswered" },
        { pattern, decision: "allowed-once" },
      ]);
    }

    const logged = box.log().length;
    for (const line of [
      `ssh ${config} web.acme.test 'cat ${srv}/a.html | grep shop'`,
      `scp ${config} web.acme.test:${srv}/a.html .`,
      `rsync -a web.acme.test:${srv}/site/ copy/`,
      `rsync -an dist/ web.acme.test:${srv}/other`,
      "git fetch origin",
      `ssh ${config} localhost touch ${srv}/local`,
    ])
      expect([line, (await box.sh(line)).code]).toEqual([line, 0]);
    expect((await box.sh(`ssh ${config} web.acme.test touch ${srv}/own`, { env: { AI_AGENT: undefined } })).code).toBe(
      0,
    );
    expect(box.log()).toHaveLength(logged);
  },
);
