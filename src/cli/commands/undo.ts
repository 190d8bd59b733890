import { lastEntry } from "../../audit/query";
import { hasRun, type Logged, operationsOfEntry } from "../../audit/read";
import { gate } from "../../gate/gate";
import { listOf } from "../../gate/harm";
import type { Intent } from "../../gate/intent";
import { shortRef } from "../../gate/preview";
import { printRefusal } from "../../gate/refusal";
import { Fault } from "../../os/errors";
import { withTilde, workingDirectory } from "../../os/paths";
import { runInForeground } from "../../os/spawn";
import { counted } from "../../os/text";
import { maskText } from "../../recognise/mask";
import type { OperationRecord } from "../../recognise/record";
import { git as gitGrammar } from "../../recognise/tools/git";
import type { GitContext, Operation } from "../../recognise/vocabulary";
import { linesOf, missingOf } from "../../remote/git";
import { KEPT_DAYS, restoreObjects } from "../../remote/keep";
import {
  changesOf,
  describeMove,
  gitOfRecord,
  landingReader,
  placeOfRecord,
  type RefChange,
} from "../../remote/logged-push";
import { fetchObjects, listRemote } from "../../remote/look";
import { planUndo, type Restorable, type UndoPlan, undoArguments } from "../../remote/undo-plan";
import { tryConfig } from "../../settings/config";
import { gatedExecPath } from "../../shim/exec-path";
import { world } from "../../shim/real-tool";
import { identifyCaller } from "../../state/caller";
import { repositoryOf } from "../../state/worktrees";
import { command, DRY_RUN_FLAG } from "../command";
import { out, printLines } from "../output";

const SHOWN_REFS = 20;
/** So that a mirror's thousands of refs fit on a command line. */
const REFS_PER_PUSH = 500;

/** What is put back on one remote. */
interface Job {
  place: GitContext;
  target: string;
  plan: UndoPlan;
}

function pushesOf(entry: Logged): OperationRecord[] {
  return operationsOfEntry(entry).filter((record) => changesOf(record).length > 0);
}

function entryToUndo(id: string | undefined): Logged {
  const repository = repositoryOf(workingDirectory());
  const isHere = (entry: Logged): boolean =>
    hasRun(entry) && pushesOf(entry).some((each) => each.repository === repository);
  const entry = lastEntry(id === undefined ? isHere : (each) => each.id === id);
  if (!entry) {
    const what = id === undefined ? `no push from ${withTilde(repository)}` : `no entry ${id}`;
    throw new Fault(`the log has ${what}; \`tollgate log\` lists the ids`);
  }
  if (!hasRun(entry)) throw new Fault(`${entry.id} was never run (${entry.decision}), so there is nothing to undo`);
  if (pushesOf(entry).length > 0) return entry;
  if (operationsOfEntry(entry).some(({ git_directory }) => git_directory))
    throw new Fault(`${entry.id} changed no ref that tollgate could name`);
  throw new Fault(
    `${entry.id} is ${entry.pattern}, which cannot be undone: only a push by git can, not a publish, a merge or a deploy`,
  );
}

/** The remote's name where that still means this one URL, so that its settings apply and its tracking refs follow. */
function addressOf(record: OperationRecord): { target: string; url: string } {
  const { remote, url: logged = "" } = record;
  const urls = remote ? linesOf(gitOfRecord(record, world)(["remote", "get-url", "--push", "--all", remote])) : [];
  const url = urls.find((each) => maskText(each) === logged);
  if (remote && url) return { target: urls.length === 1 ? remote : url, url };
  if (logged.includes("***") || logged === "") {
    throw new Fault(
      `the push went to ${logged || "an unknown address"}, which is no remote here now, and credentials are not stored: add it as ${remote ?? "a remote"}`,
    );
  }
  return { target: logged, url: logged };
}

function whyNot({ unchanged, moved, unknown }: UndoPlan, rejected: boolean): string[] {
  const say = (refs: readonly RefChange[], why: string): string[] =>
    refs.length > 0 ? [`${listOf(refs.map(({ ref }) => shortRef(ref)))}: ${why}`] : [];
  return [
    ...say(
      unchanged,
      rejected ? "the push never landed" : "already as before the push, which never landed or has been undone",
    ),
    ...say(
      moved,
      rejected
        ? "the push never landed"
        : "moved since, or the push never landed; undo never overwrites what came later",
    ),
    ...say(unknown, "where it stood before the push is not known"),
  ];
}

async function prepare(entry: Logged, record: OperationRecord, online: boolean): Promise<Job> {
  const place = placeOfRecord(record);
  if (!place)
    throw new Fault(`the repository of ${entry.id} is gone from ${record.repository}: put a clone of it there`);
  const { target, url } = addressOf(record);
  const plan = planUndo(changesOf(record), online ? await listRemote(place, url, world) : undefined);
  const git = gitOfRecord(record, world);
  const olds = plan.restore.flatMap(({ old }) => old ?? []);
  // The copy leaves out what the pushed commits have, which a reset and a gc may have taken from here.
  const sent = plan.restore.flatMap((change): [string, string][] => (change.new ? [[change.ref, change.new]] : []));
  if (online) await fetchObjects(place, url, sent, world);
  if (olds.length > 0) restoreObjects(record.kept, git);
  if (missingOf(olds, git).size > 0) {
    throw new Fault(
      `the old commits of ${entry.id} are not here: they are kept for ${KEPT_DAYS} days, if they could be fetched at all`,
    );
  }
  const lines = plan.restore.map((change) => `  ${shortRef(change.ref)}  ${describeMove(change.new, change.old)}`);
  if (lines.length > 0) {
    const lost = record.lost ?? [];
    printLines([
      `Undoing ${entry.id} would put back, on ${maskText(withTilde(target))}:`,
      ...lines.slice(0, SHOWN_REFS),
      ...(lines.length > SHOWN_REFS
        ? [`  and ${lines.length - SHOWN_REFS} more; \`tollgate show ${entry.id}\` lists them`]
        : []),
      ...lost.slice(0, SHOWN_REFS).map(({ id, author, subject }) => `    ${id.slice(0, 7)} ${author}: ${subject}`),
      ...(record.as_of === "remote" ? [] : ["Where they stood is known only as of the last fetch before that push."]),
    ]);
  }
  const landing = landingReader(world)(record, Date.parse(entry.time ?? ""));
  for (const line of whyNot(plan, landing === "rejected")) out.warn(line);
  return { place, target, plan };
}

function commandFor({ place, target }: Job, refs: readonly Restorable[]): string[] {
  return [...place.options, ...undoArguments(target, refs)];
}

async function push(job: Job, program: string): Promise<boolean> {
  const { place, plan } = job;
  const env = { ...place.env, ...gatedExecPath(program, { ...place, args: [] }) };
  for (let at = 0; at < plan.restore.length; at += REFS_PER_PUSH) {
    const args = commandFor(job, plan.restore.slice(at, at + REFS_PER_PUSH));
    if ((await runInForeground([program, ...args], program, place.cwd, env)) !== 0) return false;
  }
  return true;
}

export default command({
  description: "Put the refs of a logged push back",
  examples: ["tollgate undo", "tollgate undo b3f09a1c --dry-run"],
  args: {
    id: {
      type: "positional",
      required: false,
      description: "An id from `tollgate log`. Default: this repository's last push",
    },
    ...DRY_RUN_FLAG,
  },
  async run(args) {
    const program = world.gitProgram();
    if (program === undefined) throw new Fault("there is no git on PATH: install it");
    const entry = entryToUndo(args.id);
    const loaded = tryConfig();
    const all: Job[] = [];
    for (const record of pushesOf(entry)) all.push(await prepare(entry, record, loaded.config.check_remote));
    const jobs = all.filter(({ plan }) => plan.restore.length > 0);
    if (jobs.length === 0) throw new Fault(`nothing of ${entry.id} was undone`);
    if (args["dry-run"]) return 0;

    const label = { tool: "tollgate", args: ["undo", entry.id ?? ""], cwd: workingDirectory() };
    const operationsOf = (job: Job): readonly Operation[] =>
      gitGrammar.read({ ...job.place, tool: "git", args: commandFor(job, job.plan.restore) }, world).operations ?? [];
    const read = (): Intent => ({ label, operations: jobs.flatMap(operationsOf) });
    const refusal = await gate(read(), read, { world, loaded, caller: identifyCaller() });
    if (refusal) {
      printRefusal({ label, operations: [] }, refusal);
      return refusal.code;
    }
    for (const job of jobs) {
      if (await push(job, program)) continue;
      throw new Fault(
        "the remote or a hook refused to take the refs back, or they have moved since: git says which, above",
      );
    }
    out.log(
      `Put back ${counted(jobs.flatMap(({ plan }) => plan.restore).length, "ref")}. \`tollgate undo\` undoes this in turn.`,
    );
    return all.some(({ plan }) => plan.moved.length + plan.unknown.length > 0) ? 1 : 0;
  },
});
