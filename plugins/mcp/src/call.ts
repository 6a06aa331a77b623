import type { CallToolResult } from "@modelcontextprotocol/server";
import { isChantError } from "chant-host/plugin";
import type { Commands, Terminal } from "chant-host/plugin";
import type { McpTool, ToolCall } from "../contract.ts";

export interface Caller {
  readonly commands: Commands;
  readonly terminal: Terminal;
  readonly signal: AbortSignal;
}

function resultOf(document: object, isError: boolean): CallToolResult {
  return {
    content: [{ type: "text", text: JSON.stringify(document) }],
    structuredContent: { ...document },
    isError,
  };
}

/** Runs a tool's command. A failing check is an answer like any other; only a refusal is an error. */
export async function callTool(
  { commands, terminal, signal }: Caller,
  tool: McpTool,
  call: ToolCall,
): Promise<CallToolResult> {
  try {
    const { input, stdin = "" } = (await tool.prepare?.(call)) ?? { input: call.arguments };
    const { data } = await commands.run<object, object>(
      tool.command,
      { ...input, json: true },
      { signal, terminal: { note: terminal.note, readInput: async () => stdin } },
    );
    return resultOf(data, false);
  } catch (error) {
    if (!isChantError(error)) throw error;
    const { code, message, location, remedy, document } = error;
    return resultOf({ ...document, error: { code, message, location, remedy } }, true);
  }
}
