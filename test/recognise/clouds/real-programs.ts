/** An agent's shell with real programs behind the shims, in a network namespace that has nothing but loopback. */
import { expect } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { CAN_ISOLATE, isolate } from "../../support/network";
import { Sandbox, until } from "../../support/sandbox";

export const linesOf = (text: string) => text.trim().split(/\s*\n\s*/);

export function canRun(...programs: string[]) {
  return CAN_ISOLATE && programs.every((program) => Bun.which(program));
}

export async function shellWith(...programs: string[]) {
  const box = new Sandbox();
  for (const program of programs) symlinkSync(Bun.which(program) as string, join(box.tools, program));
  box.config({ preset: "recommended" });
  await isolate(await box.install(), "aws.acme.test", "web.acme.test");
  Object.assign(box.env, { AI_AGENT: "test", AWS_EC2_METADATA_DISABLED: "true", LC_ALL: "C.UTF-8" });
  return box;
}

/** moto stands in for AWS. Under the name `aws.acme.test` it counts as a server elsewhere. */
export async function withMoto() {
  const box = await shellWith("aws", "moto_server");
  box.write(".aws/config", "[default]\nregion = us-east-1\nendpoint_url = http://aws.acme.test:5000\n");
  box.write(".aws/credentials", "[default]\naws_access_key_id = test\naws_secret_access_key = test\n");
  box.start(["moto_server"], { env: { S3_IGNORE_SUBDOMAIN_BUCKETNAME: "true" }, timeout: 1_800_000 });
  await until(async () => (await box.sh(": </dev/tcp/127.0.0.1/5000")).code === 0);
  return box;
}

/** Runs a line that must be asked about, approves it, and runs it again. Gives the question. */
export async function runApproved(box: Sandbox, line: string, meanwhile?: () => unknown) {
  const before = box.log().length;
  const refused = await box.sh(line);
  expect(refused.code, `${line}\n${refused.err}`).toBe(75);
  await meanwhile?.();
  const [{ id }] = await box.json("pending");
  const question = (await box.sh(`tollgate show ${id}`)).out;
  await box.sh(`tollgate approve ${id}`, { env: { AI_AGENT: undefined } });
  const { code, out, err } = await box.sh(line);
  expect(code, `${line}\n${out}${err}`).toBe(0);
  expect(new Set(box.decisions().slice(before)), line).toEqual(new Set(["unanswered", "allowed-once"]));
  return question;
}

/** Runs a line that must pass without a question or an entry in the log. Gives its output. */
export async function runUnasked(box: Sandbox, line: string) {
  const before = box.log().length;
  const { code, out, err } = await box.sh(line);
  expect([code, box.log().length], `${line}\n${out}${err}`).toEqual([0, before]);
  return out;
}
