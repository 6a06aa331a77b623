import { textIn } from "@chant-host/lib/record-fields";
import type { Statement } from "chant-host/contracts/identity";
import type { JsonObject } from "chant-host/plugin";
import type { StoredRecord } from "../../contract.ts";

export function verdictStatement(id: string | null, entry: JsonObject): Statement {
  const lines = ["digest", "verdict", "reviewer", "on"].map((key) => textIn(entry, key));
  return {
    namespace: "chant-review",
    message: [id, ...lines].join("\n"),
    principal: textIn(entry, "reviewer") ?? "",
  };
}

export function authorStatement(
  { id, digest, state }: Pick<StoredRecord, "id" | "digest" | "state">,
  decider: string,
): Statement {
  return { namespace: "chant-record", message: [id, digest, decider, state].join("\n"), principal: decider };
}
