import { expect } from "bun:test";
import fc from "fast-check";
import { readPayload } from "../../src/agents/payload";
import { agentNamed } from "../../src/known-agents/all-agents";
import { Fault } from "../../src/os/errors";
import { CRASH, damaged, fuzz, withWrongPart } from "../support/fuzz";
import { PAYLOADS, send } from "../support/hook";
import { installed, REAL_GIT } from "../support/sandbox";

const LINE = `${REAL_GIT} push`;
const agents = fc.constantFrom(...Object.keys(PAYLOADS));

/** A payload about another event, tool or line is none of the hook's business. */
function isStillAboutLine(agent: string, text: string) {
  const sound = PAYLOADS[agent](LINE, "/");
  const names = [LINE, sound.hook_event_name, sound.tool_name ?? sound.toolName ?? sound.tool ?? LINE];
  return names.every((name) => text.includes(`"${name}"`));
}

fuzz("a hook's payload with a wrong part is refused, or its line is read", 1000, () => [
  agents.chain((agent) => fc.tuple(fc.constant(agent), withWrongPart(PAYLOADS[agent](LINE, "/")))),
  ([agent, payload]) => {
    try {
      const request = agentNamed(agent).read(readPayload(JSON.stringify(payload) ?? ""));
      if (isStillAboutLine(agent, JSON.stringify(payload) ?? "")) expect(request).toMatchObject({ line: LINE });
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
    }
  },
]);

fuzz("no damage to its payload gets a push past the hook", 25, async () => {
  const box = await installed();
  const payloads = (agent: string) => damaged(JSON.stringify(PAYLOADS[agent](LINE, box.work)));
  const check = async ([agent, bytes]: [string, Buffer]) => {
    const { code, out, err } = await send(box, agent, bytes.toString());
    expect(code).toBeOneOf([0, 2]);
    expect(err).not.toMatch(CRASH);
    if (code === 0 && isStillAboutLine(agent, bytes.toString())) expect(out).toContain("deny");
  };
  return [agents.chain((agent) => fc.tuple(fc.constant(agent), payloads(agent))), check];
});
