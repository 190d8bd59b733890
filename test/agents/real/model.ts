import { onCleanUp } from "../../support/cleanup";

/** One step of the model: a command for the agent's shell tool, or words. */
type Step = { id: string; command: string; options?: object } | { id: string; text: string };

export interface Protocol {
  /** The name of the shell tool. A request that does not offer it is a side job, such as finding a title. */
  tool: string;
  reply(step: Step, url: string): Response;
}

function stream(events: Record<string, unknown>[]) {
  const lines = events.map(
    (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
  );
  return new Response(lines.join(""), { headers: { "content-type": "text/event-stream" } });
}

export const MESSAGES: Protocol = {
  tool: "Bash",
  reply(step) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [content_block, delta, stop_reason] =
      "text" in step
        ? [{ type: "text", text: "" }, { type: "text_delta", text: step.text }, "end_turn"]
        : [
            { type: "tool_use", id: `toolu_${step.id}`, name: this.tool, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify({ command: step.command, ...step.options }) },
            "tool_use",
          ];
    const message = { id: `msg_${step.id}`, type: "message", role: "assistant", model: "scripted", content: [], usage };
    return stream([
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage },
      { type: "message_stop" },
    ]);
  },
};

export const RESPONSES: Protocol = {
  tool: "exec_command",
  reply(step) {
    const item =
      "text" in step
        ? { type: "message", role: "assistant", id: step.id, content: [{ type: "output_text", text: step.text }] }
        : {
            type: "function_call",
            call_id: step.id,
            name: this.tool,
            arguments: JSON.stringify({ cmd: step.command, yield_time_ms: 30_000, ...step.options }),
          };
    return stream([
      { type: "response.created", response: { id: step.id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: step.id } },
    ]);
  },
};

export const GENERATE_CONTENT: Protocol = {
  tool: "run_shell_command",
  reply(step, url) {
    const part =
      "text" in step
        ? { text: step.text }
        : { functionCall: { name: this.tool, args: { command: step.command, ...step.options } } };
    const body = { candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] };
    return url.includes("stream") ? stream([body]) : Response.json(body);
  },
};

/** A model on loopback that takes the steps it is given, one for each request. */
export function scriptedModel(protocol: Protocol) {
  const steps: Step[] = [];
  const requests: string[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      if (request.method !== "POST" || /count_?tokens/i.test(request.url)) return new Response("", { status: 404 });
      const body = await request.text();
      const isTurn = body.includes(`"name":"${protocol.tool}"`);
      if (isTurn) requests.push(body);
      return protocol.reply((isTurn && steps.shift()) || { id: "aside", text: "{}" }, request.url);
    },
  });
  onCleanUp(() => server.stop(true));
  return { url: server.url.origin, steps, requests };
}
