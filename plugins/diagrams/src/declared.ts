import { itemsOf } from "@chant-host/lib/load-rules";
import type { FieldValue, Workspace } from "chant-host/plugin";
import { diagramsField, memberDiagramsField } from "../contract.ts";
import type { Diagram } from "../contract.ts";

/** The workspace's own diagrams, and then each member's. */
export function diagramsOf(workspace: Workspace): FieldValue<Diagram>[] {
  return itemsOf(workspace, diagramsField, memberDiagramsField);
}
