/** Run by scripts/release. */
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { $ } from "bun";
import { packages } from "../package-lock.json";
import { Fault } from "../src/os/errors";
import { compile, usualLane } from "./compile";

const PLATFORMS: readonly string[] = [
  "linux-x64",
  "linux-x64-musl",
  "linux-arm64",
  "linux-arm64-musl",
  "darwin-arm64",
  "darwin-x64",
  "windows-x64",
];
const OUT = "dist/release";
const MAX_LINUX_X64_MEGABYTES = 70;
const RUNTIMES = "node_modules/.cache/runtimes";

function hostPlatform(): string {
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  const libc = process.platform === "linux" && !header.glibcVersionRuntime ? "-musl" : "";
  return `${process.platform.replace("win32", "windows")}-${process.arch}${libc}`;
}

/** Another platform's Bun, from the npm package that the lock file pins. */
async function fetchRuntime(target: string, program: string): Promise<string> {
  const { version, integrity } = packages[`node_modules/@oven/${target}` as "node_modules/@oven/bun-linux-x64"];
  const runtime = `${RUNTIMES}/${target}-${version}`;
  if (existsSync(runtime)) return runtime;
  const [{ filename }] = await $`npm pack --json --pack-destination ${RUNTIMES} @oven/${target}@${version}`.json();
  const tarball = `${RUNTIMES}/${filename}`;
  if (`sha512-${Bun.CryptoHasher.hash("sha512", await Bun.file(tarball).bytes(), "base64")}` !== integrity)
    throw new Error(`${tarball} is not the file that package-lock.json pins`);
  await $`tar -xzf ${tarball} -C ${RUNTIMES}`;
  renameSync(`${RUNTIMES}/package/bin/${program}`, runtime);
  rmSync(tarball);
  return runtime;
}

/** Gives the file's line in SHA256SUMS. */
async function release(platform: string): Promise<string> {
  const suffix = platform.startsWith("windows") ? ".exe" : "";
  const name = `tollgate-${platform}${suffix}`;
  const target = `bun-${platform.replace("arm64", "aarch64")}`;
  const foreign =
    platform === hostPlatform() ? undefined : { target, runtime: await fetchRuntime(target, `bun${suffix}`) };
  await compile("src/main.ts", `${OUT}/${name}`, { foreign, lane: usualLane(platform), isLaneRequired: true });
  const bytes = await Bun.file(`${OUT}/${name}`).bytes();
  const [size, zipped] = [bytes, Bun.gzipSync(bytes)].map(({ length }) => (length / 1e6).toFixed(1));
  console.log(`${name.padEnd(26)} ${size} MB, ${zipped} MB gzipped, ${foreign ? "bytecode" : "machine code"}`);
  if (platform === "linux-x64" && !foreign && bytes.length > MAX_LINUX_X64_MEGABYTES * 1e6)
    throw new Fault(`the file is over ${MAX_LINUX_X64_MEGABYTES} MB: see what scripts/compile.ts can leave out`);
  return `${Bun.CryptoHasher.hash("sha256", bytes, "hex")}  ${name}\n`;
}

const words = process.argv.slice(2);
const chosen = words.filter((word) => word !== "--native");
const unknown = chosen.find((platform) => !PLATFORMS.includes(platform));
if (unknown !== undefined) {
  console.error(`scripts/release: ${unknown} is none of ${PLATFORMS.join(", ")}`);
  process.exit(2);
}
if (words.includes("--native") && chosen.join() !== hostPlatform()) {
  console.error(`scripts/release: with --native, this machine can build only ${hostPlatform()}`);
  process.exit(2);
}
rmSync(OUT, { recursive: true, force: true });
for (const directory of [OUT, RUNTIMES]) mkdirSync(directory, { recursive: true });
let sums = "";
for (const platform of chosen.length > 0 ? chosen : PLATFORMS) {
  sums += await release(platform).catch((error: unknown) => {
    if (!(error instanceof Fault)) throw error;
    console.error(`scripts/release: ${platform}: ${error.message}`);
    return process.exit(1);
  });
}
await Bun.write(`${OUT}/SHA256SUMS`, sums);
