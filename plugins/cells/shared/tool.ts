import type { Cell, Message, Output, Secrets, Turn } from "chant-host/contracts/colony";
import { isJsonObject, messageOf } from "chant-host/plugin";
import type { JsonObject, Validator } from "chant-host/plugin";

/** A failure that the caller is told of, as opposed to a crash. */
export class ToolError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export interface ToolResult {
  readonly text: string;
  readonly hop?: JsonObject;
}

export function turnsOf({ body }: Message): readonly Turn[] {
  return Array.isArray(body.messages) ? body.messages : [];
}

export function callsOf(message: Message): Turn[] {
  return turnsOf(message).filter(({ type }) => type === "tool_call");
}

export function parseJson(text: string | undefined): unknown {
  try {
    return JSON.parse(text ?? "");
  } catch {
    return undefined;
  }
}

/** A model's call wraps its arguments as `{name, arguments}`, so that form is taken too. */
export function argumentsOf({ text }: Turn): JsonObject {
  const parsed = parseJson(text);
  const wrapped = isJsonObject(parsed) && typeof parsed.name === "string" ? parsed.arguments : undefined;
  const given = typeof wrapped === "string" ? parseJson(wrapped) : (wrapped ?? parsed);
  if (isJsonObject(given)) return given;
  throw new ToolError("invalid_input", "the text of a tool_call must be a JSON object of arguments");
}

export function validated<Args>(validate: Validator, given: JsonObject): Args {
  const [problem] = validate(given);
  if (problem) throw new ToolError("invalid_input", problem.message.replace("the document", "the call"));
  return given as Args;
}

export function resultTurn(id: string | undefined, text: string): Turn {
  return { origin: "tool", type: "tool_result", text, id: id ?? "" };
}

export function elapsedSince(started: number): number {
  return Math.round(performance.now() - started);
}

export function failureOf(error: unknown): ToolResult {
  const code = error instanceof ToolError ? error.code : "io_error";
  return { text: messageOf(error), hop: { finish_reason: "error", error_code: code } };
}

/** Enough of a stream past its limit to see a secret that straddles the cut. */
const SECRET_MARGIN_BYTES = 8192;

/** Keeps the start of a stream, and counts the rest. */
export class Capture {
  bytes = 0;
  readonly #chunks: Buffer[] = [];

  constructor(private readonly maxBytes: number) {}

  readonly add = (chunk: Buffer): void => {
    if (this.bytes <= this.maxBytes + SECRET_MARGIN_BYTES) this.#chunks.push(chunk);
    this.bytes += chunk.length;
  };

  get text(): string {
    return Buffer.concat(this.#chunks).toString();
  }

  get uncaptured(): number {
    return this.#chunks.reduce((left, chunk) => left - chunk.length, this.bytes);
  }
}

/** Cuts at a character boundary. `uncaptured` is what was counted and never held. */
export function truncated(
  secrets: Secrets,
  text: string,
  maxBytes: number,
  uncaptured = 0,
): Required<ToolResult> {
  const bytes = Buffer.byteLength(text) + uncaptured;
  if (bytes <= maxBytes) return { text, hop: { bytes } };
  // Half a secret would get past the masking of the trace.
  const masked = Buffer.from(secrets.mask(text));
  const kept = new TextDecoder().decode(masked.subarray(0, maxBytes), { stream: true });
  return { text: `${kept}… [truncated, ${bytes} bytes total]`, hop: { bytes, truncated: true } };
}

export interface Tool<Args> {
  readonly validate: Validator;
  operation(given: JsonObject): string;
  run(args: Args, signal: AbortSignal): Promise<ToolResult>;
}

/** A cell that answers exactly one `tool_call` with one `tool_result`. */
export function toolCell<Args>(tool: Tool<Args>): Cell {
  const stopping = new Set<AbortController>();
  return {
    async handle(message, { signal }): Promise<Output[]> {
      const started = performance.now();
      const [call, second] = callsOf(message);
      const running = new AbortController();
      let given: JsonObject = {};
      const attempt = async (): Promise<ToolResult> => {
        if (!call || second)
          throw new ToolError("invalid_input", "the message must hold exactly one tool_call");
        given = argumentsOf(call);
        return tool.run(validated(tool.validate, given), running.signal);
      };
      signal.addEventListener("abort", () => running.abort());
      stopping.add(running);
      const { text, hop } = await attempt().catch(failureOf);
      stopping.delete(running);
      const header = { operation: tool.operation(given), ...hop, duration_ms: elapsedSince(started) };
      return [{ header, body: { messages: [resultTurn(call?.id, text)] } }];
    },
    stop: () => stopping.forEach((running) => running.abort()),
  };
}
