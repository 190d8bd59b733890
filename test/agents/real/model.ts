import { onCleanUp } from "../../support/cleanup";

export interface ToolCall {
  name: string;
  input: object;
  /** Codex groups the tools of an MCP server. */
  namespace?: string;
}

/** One step of the model: calls that it makes at once, or words. */
type Step = { id: string; calls: ToolCall[] } | { id: string; text: string };

export type Protocol = (step: Step, url: string) => Response;

function stream(events: Record<string, unknown>[]) {
  const lines = events.map(
    (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
  );
  return new Response(lines.join(""), { headers: { "content-type": "text/event-stream" } });
}

export const MESSAGES: Protocol = (step) => {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const blocks =
    "text" in step
      ? [
          [
            { type: "text", text: "" },
            { type: "text_delta", text: step.text },
          ],
        ]
      : step.calls.map(({ name, input }, index) => [
          { type: "tool_use", id: `toolu_${step.id}_${index}`, name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(input) },
        ]);
  const message = { id: `msg_${step.id}`, type: "message", role: "assistant", model: "scripted", content: [], usage };
  return stream([
    { type: "message_start", message },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: "text" in step ? "end_turn" : "tool_use" }, usage },
    { type: "message_stop" },
  ]);
};

export const RESPONSES: Protocol = (step) => {
  const items =
    "text" in step
      ? [{ type: "message", role: "assistant", id: step.id, content: [{ type: "output_text", text: step.text }] }]
      : step.calls.map(({ name, namespace, input }, index) => ({
          type: "function_call",
          call_id: `${step.id}_${index}`,
          name,
          namespace,
          arguments: JSON.stringify(input),
        }));
  return stream([
    { type: "response.created", response: { id: step.id } },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { id: step.id } },
  ]);
};

export const GENERATE_CONTENT: Protocol = (step, url) => {
  const parts =
    "text" in step
      ? [{ text: step.text }]
      : step.calls.map(({ name, input }) => ({ functionCall: { name, args: input } }));
  const body = { candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] };
  return url.includes("stream") ? stream([body]) : Response.json(body);
};

/** Codex hands a slow command back unfinished, and a model then asks after it. */
function askAfter(body: string, id: string): Step | undefined {
  const { output } = JSON.parse(body).input?.findLast(({ role }) => role !== "developer") ?? {};
  const [, session] = /Process running with session ID (\d+)/.exec(String(output)) ?? [];
  const input = { session_id: Number(session), chars: "", yield_time_ms: 120_000 };
  return session ? { id, calls: [{ name: "write_stdin", input }] } : undefined;
}

/**
 * A model on loopback that takes the steps it is given, one for each request. A request that does not offer `shellTool` is
 * a side job, such as finding a title.
 */
export function scriptedModel(protocol: Protocol, shellTool: string) {
  const steps: Step[] = [];
  const requests: string[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      if (request.method !== "POST" || /count_?tokens/i.test(request.url)) return new Response("", { status: 404 });
      const body = await request.text();
      const isTurn = body.includes(`"name":"${shellTool}"`);
      if (isTurn) requests.push(body);
      return protocol(
        (isTurn && (askAfter(body, `poll${requests.length}`) ?? steps.shift())) || { id: "aside", text: "{}" },
        request.url,
      );
    },
  });
  onCleanUp(() => server.stop(true));
  return { url: server.url.origin, steps, requests };
}
