import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { rehashPages } from "../../scripts/signature";
import { onCleanUp } from "../support/cleanup";
import { addProbe, tookLane } from "../support/fast-lane";
import { BINARY, Sandbox } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const sha256 = (bytes: Uint8Array | string) => Bun.CryptoHasher.hash("sha256", bytes, "hex");

describe("install.sh", () => {
  const PIPED = `cat '${resolve("scripts/install.sh")}' | sh`;

  /** Serves `content` under every platform's name, and runs the script on a machine that `uname` says it is. */
  async function install(box: Sandbox, content: Uint8Array | string, { sum = sha256(content), args = "" } = {}) {
    const { env, fetched } = serve(box, content, sum);
    return { ...(await box.sh(`${PIPED} -s -- ${args}`, { env })), fetched };
  }

  function serve(box: Sandbox, content: Uint8Array | string, sum = sha256(content)) {
    const names = ["linux-x64", "linux-x64-musl", "linux-arm64", "linux-arm64-musl", "darwin-arm64", "darwin-x64"];
    const files = new Map(names.map((name) => [`/v1/tollgate-${name}`, content]));
    files.set("/v1/SHA256SUMS", names.map((name) => `${sum}  tollgate-${name}\n`).join(""));
    const fetched: string[] = [];
    const server = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      fetch({ url }) {
        const { pathname } = new URL(url);
        fetched.push(pathname);
        return new Response(files.get(pathname), { status: files.has(pathname) ? 200 : 404 });
      },
    });
    onCleanUp(() => server.stop(true));
    const env = { TOLLGATE_DOWNLOAD_URL: `${server.url}v1/`, TMPDIR: box.work, ...box.env };
    return { env, fetched };
  }

  test("on a terminal, with no arguments, goes on into setup, which can ask", async () => {
    const box = new Sandbox();
    const terminal = new Terminal(box, undefined, serve(box, readFileSync(BINARY)));
    const end = terminal.enter(PIPED);
    for (const prompt of ["When should it ask", "on your phone", "[y/n/a]"]) {
      await terminal.see(prompt);
      terminal.type("\r");
    }
    expect([await end(), (await box.json("status")).preset]).toEqual([0, "recommended"]);
  });

  test("installs a tollgate that gates a push, and hands its arguments on", async () => {
    const box = new Sandbox().withRepository();
    const { code, out } = await install(box, readFileSync(BINARY), { args: "--preset branches" });
    expect([code, out]).toEqual([0, expect.stringContaining("Added to")]);
    expect(await box.sh("git push")).toMatchObject({ code: 75, err: expect.not.stringContaining("warning") });
    expect(readdirSync(box.work)).toEqual([".git"]);
  });

  test("runs nothing and leaves nothing behind if the checksum is wrong", async () => {
    const box = new Sandbox();
    const result = await install(box, "#!/bin/sh\necho ran", { sum: sha256("something else") });
    expect(result).toMatchObject({ code: 1, out: "", err: expect.stringContaining("does not match its checksum") });
    expect(readdirSync(box.work)).toEqual([]);
  });

  test.each([
    ["Linux", "x86_64", "GNU libc", "linux-x64"],
    ["Linux", "aarch64", "musl libc", "linux-arm64-musl"],
    ["Darwin", "x86_64", "", "darwin-x64"],
    ["Darwin", "x86_64", "1", "darwin-arm64"],
  ])("on %s %s with %p it picks %s", async (system, machine, detail, platform) => {
    const box = new Sandbox();
    box.script("uname", `[ "$1" = -s ] && echo ${system} || echo ${machine}`);
    for (const name of ["ldd", "sysctl"]) box.script(name, `echo '${detail}'`);
    const { fetched, out } = await install(box, '#!/bin/sh\necho "$@"');
    expect([fetched.at(-1), out]).toEqual([`/v1/tollgate-${platform}`, "install\n"]);
  });

  test("names what is missing: a build for this machine, or the address", async () => {
    const box = new Sandbox();
    box.script("uname", "echo riscv64");
    expect(await install(box, "")).toMatchObject({ code: 1, fetched: [], err: expect.stringContaining("riscv64") });
    box.env.TOLLGATE_DOWNLOAD_URL = "";
    expect(await install(box, "")).toMatchObject({ code: 1, err: expect.stringContaining("TOLLGATE_DOWNLOAD_URL") });
  });
});

describe("a macOS binary whose signature has an unknown layout", () => {
  /** Gives the result of renewing the signature of a Mach-O file that has none. */
  function renew(box: Sandbox) {
    const path = box.write("program", Buffer.concat([Buffer.from("cffaedfe", "hex")], 32));
    const script = `require(${JSON.stringify(resolve("scripts/signature.ts"))}).renewSignature(process.argv[1])`;
    return box.run([process.execPath, "-e", script, path], { env: { PATH: box.tools } });
  }

  test("is left to codesign", async () => {
    const box = new Sandbox();
    box.script("codesign", 'echo "$@" >~/called');
    expect((await renew(box)).code).toBe(0);
    expect(box.read("called")).toBe(`--force --sign - --preserve-metadata=entitlements ${box.root}/program\n`);
  });

  test("stops the build if codesign is missing or fails", async () => {
    const box = new Sandbox();
    expect(await renew(box)).toMatchObject({ code: 1, err: expect.stringContaining("build it on a Mac") });
    box.script("codesign", "echo 'no room' >&2; exit 1");
    expect(await renew(box)).toMatchObject({ code: 1, err: expect.stringContaining("macOS binary: no room") });
  });
});

describe("what scripts/release wrote (skipped until it has run)", () => {
  const fileOf = (platform: string) => resolve(`dist/release/tollgate-${platform}`);

  test.skipIf(!existsSync("dist/release/SHA256SUMS"))("SHA256SUMS lists every file", () => {
    const names = readdirSync("dist/release").filter((name) => name.startsWith("tollgate-"));
    const lines = names.map((name) => `${sha256(readFileSync(`dist/release/${name}`))}  ${name}`);
    expect(readFileSync("dist/release/SHA256SUMS", "utf8").trim().split("\n").sort()).toEqual(lines.sort());
  });

  for (const platform of ["darwin-arm64", "darwin-x64"]) {
    test.skipIf(!existsSync(fileOf(platform)))(
      `${platform} carries the launcher, and its signature has the hash of every page`,
      () => {
        const file = readFileSync(fileOf(platform));
        expect(file.includes("z/rt/")).toBe(true);
        const start = file.lastIndexOf("fade0cc0", undefined, "hex");
        const pageHashes = () =>
          Array.from({ length: Math.ceil(start / 4096) }, (_, page) =>
            sha256(file.subarray(page * 4096, Math.min((page + 1) * 4096, start))),
          ).join("");
        const isValid = () => file.subarray(start).includes(pageHashes(), 0, "hex");
        expect([isValid(), file.includes("BUN_BE_BUN")]).toEqual([true, false]);
        file.write("an edit", 1_000_000);
        expect(isValid()).toBe(false);
        rehashPages(file);
        expect(isValid()).toBe(true);
      },
    );
  }

  // The last column is a root with that platform's loader and libraries; for musl, libstdc++ among them.
  const EMULATED = [
    ["linux-x64", "qemu-x86_64", "Nehalem", "/"],
    ["linux-arm64", "qemu-aarch64", "cortex-a53", "/usr/aarch64-linux-gnu"],
    ["linux-x64-musl", "qemu-x86_64", "Nehalem", process.env.TOLLGATE_TEST_MUSL_X64],
    ["linux-arm64-musl", "qemu-aarch64", "cortex-a53", process.env.TOLLGATE_TEST_MUSL_ARM64],
  ] as const;
  for (const [platform, emulator, cpu, root = ""] of EMULATED) {
    const qemu = Bun.which(emulator);
    const lacking = !qemu || !existsSync(root) || !existsSync(fileOf(platform));
    test.skipIf(lacking)(
      `${platform} takes the fast lane and gates a real push on a ${cpu} (needs ${emulator} and its libraries)`,
      async () => {
        const box = new Sandbox().withRepository();
        const emulated = `${qemu} -cpu ${cpu} -L ${root}`;
        // install's proof and git itself start further shims, and the kernel cannot run a foreign one by itself.
        expect(await box.sh(`PATH= ${emulated} ${fileOf(platform)} install`)).toMatchObject({ code: 0 });
        const probed = `PATH=${box.bin}:${addProbe(join(box.root, "probe"))} ${emulated} -0 git ${box.bin}/tollgate add`;
        const [first, second] = [await box.sh(probed), await box.sh(probed)];
        expect([first.code, tookLane(first), tookLane(second)]).toEqual([0, false, true]);
        expect(second.out).toContain(`GIT_EXEC_PATH=${box.home}/git/`);
        await box.install();
        const git = `${emulated} -0 git ${fileOf(platform)}`;
        expect((await box.sh(`${git} hash-object <(echo a)`)).out).toStartWith("7898192");
        for (const variable of ["BUN_BE_BUN=1", "BUN_OPTIONS=--help", "BUN_INSPECT=1"]) {
          expect([variable, await box.sh(`${variable} ${git} status -s`)]).toEqual([
            variable,
            { code: 0, out: "", err: "" },
          ]);
        }
        const terminal = new Terminal(box);
        expect([await terminal.answer(`${git} push`, "n\r"), box.pushed()]).toEqual([77, false]);
        expect([await terminal.answer(`${git} push`, "y\r"), box.pushed()]).toEqual([0, true]);
      },
      300_000,
    );
  }
});
