import { itemsOf, rejectRepeats } from "@chant-host/lib/load-rules";
import type { Mention } from "@chant-host/lib/load-rules";
import { joinPath } from "@chant-host/lib/paths";
import type { DeclarationLoad } from "chant-host/plugin";
import { memberRecordsField, recordsField } from "../contract.ts";

export function applyLoadRules(load: DeclarationLoad): void {
  const kinds = itemsOf(load.workspace, recordsField, memberRecordsField);
  const files = kinds.map(({ value, member, pointer }): Mention => [
    joinPath(member?.dir ?? ".", value.kind),
    `${pointer}/kind`,
  ]);
  const names = kinds.flatMap(({ value, pointer }): Mention[] =>
    value.name ? [[value.name, `${pointer}/name`]] : [],
  );
  rejectRepeats(load, "the kind file", files);
  rejectRepeats(load, "the record kind name", names);
}
