import { statSync } from "node:fs";
import { cellTypePoint } from "chant-host/contracts/colony";
import { definePlugin } from "chant-host/plugin";
import type { JsonObject, SchemaProblem } from "chant-host/plugin";

function checkBase({ base_path: base }: JsonObject): SchemaProblem[] {
  try {
    if (statSync(String(base)).isDirectory()) return [];
  } catch {
    // It is reported below.
  }
  return [
    {
      pointer: "/base_path",
      part: "value",
      message: `${String(base)} is not a directory`,
      remedy: "Create it.",
    },
  ];
}

export default definePlugin(async (register, plugin) => {
  const validate = await plugin.validator("params");
  register.contribute(cellTypePoint, "file", {
    check: (params) => (validate(params).length > 0 ? validate(params) : checkBase(params)),
    concurrency: () => 8,
    start: async (context) => (await import("./cell.ts")).fileCell(context, await plugin.validator("call")),
  });
});
