/** What the search for secrets adds to a push that the preset frees, beside a push whose commits the remote has already. */
import { join } from "node:path";
import { cleanUp } from "../test/support/cleanup";
import { installed, SYSTEM_PATH } from "../test/support/sandbox";
import { measure, report, type Variant } from "./measure";

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 30);
const ROOT = join(import.meta.dir, "..");

const ORDINARY = `for folder in gate remote ask; do
  for file in $(ls src/$folder/*.ts | head -5) package-lock.json; do echo "// $folder" >>$file; done
  git commit -qam "Change $folder"
done`;
const EVERYTHING = 'for file in $(git ls-files); do echo >>$file; done; git commit -qam "Change everything"';

/** The repository holds tollgate's own source. A hook stops each push, so that the commits stay unsent for the next round. */
async function push(name: string, script: string): Promise<Variant> {
  const box = await installed();
  box.config({ preset: "recommended" });
  const start = 'cp -r "$ROOT/src" "$ROOT/package-lock.json" .; git add -A; git commit -qm Start; git push -q';
  const { code, err } = await box.sh(`set -e; ${start}; git checkout -qb vat; ${script}`, {
    env: { ROOT, PATH: SYSTEM_PATH },
  });
  if (code !== 0) throw new Error(err);
  box.script(join(box.work, ".git/hooks/pre-push"), "exit 1");
  const command = ["/bin/sh", "-c", '"$0" push origin vat; [ $? = 1 ]', join(box.bin, "git")];
  return { name, command, env: box.env, cwd: box.work };
}

const variants = [
  await push("nothing to search", `${ORDINARY}; git push -q origin vat:other`),
  await push("3 commits of 5 files and a lock file", ORDINARY),
  await push("1 commit that changes every file", EVERYTHING),
];
report("git push", measure(variants, ROUNDS), 0);
await cleanUp();
