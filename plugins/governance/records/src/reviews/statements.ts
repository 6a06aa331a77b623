import type { Statement } from "chant-host/contracts/identity";
import type { JsonObject } from "chant-host/plugin";
import { textIn } from "chant-host/plugin-kit";
import { endOfDay } from "../../../shared/record-fields.ts";
import type { StoredRecord } from "../../contract.ts";

export function verdictStatement(id: string | null, entry: JsonObject): Statement {
  const line = (key: string): string => textIn(entry, key) ?? "";
  return {
    namespace: "chant-review",
    message: `${id}\n${line("digest")}\n${line("verdict")}\n${line("reviewer")}\n${line("on")}`,
    principal: line("reviewer"),
    time: endOfDay(line("on")),
  };
}

export function authorStatement(
  { id, digest, state }: Pick<StoredRecord, "id" | "digest" | "state">,
  decider: string,
): Statement {
  return {
    namespace: "chant-record",
    message: `${id}\n${digest}\n${decider}\n${state ?? ""}`,
    principal: decider,
  };
}
