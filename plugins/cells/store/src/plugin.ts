import { cellTypePoint } from "chant-host/contracts/colony";
import type { CellType } from "chant-host/contracts/colony";
import { definePlugin } from "chant-host/plugin";
import { deriveAll } from "./canonical.ts";
import { checkReferences } from "./params.ts";
import type { Params } from "./params.ts";
import { prepareTables } from "./tables.ts";

export default definePlugin(async (register, plugin) => {
  const validate = await plugin.validator("params");
  const store: CellType<Params> = {
    check: (params) => (validate(params).length > 0 ? validate(params) : checkReferences(params)),
    start: async (context) => (await import("./cell.ts")).storeCell(context, await plugin.validator("call")),
    state: {
      mutableParams: () => ["query_timeout_ms"],
      tables: ({ schema = {} }) => schema,
      prepare: prepareTables,
      born: deriveAll,
    },
  };
  register.contribute(cellTypePoint, "store", store);
});
