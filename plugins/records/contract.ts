import { defineField } from "chant-host/plugin";
import type { FieldToken } from "chant-host/plugin";

export interface DeclaredRecordKind {
  /** The kind file, from the member's directory, or from the workspace root at the top level. */
  readonly kind: string;
  readonly name?: string;
}

export const recordsField: FieldToken<readonly DeclaredRecordKind[]> = defineField("/records");
export const memberRecordsField: FieldToken<readonly DeclaredRecordKind[]> =
  defineField("/members/*/records");
