import { defineField } from "chant-host/plugin";
import type { FieldToken } from "chant-host/plugin";

export interface GeneratedFile {
  /** From the member's directory. */
  readonly path: string;
  readonly generator: string;
  /** From the workspace root. */
  readonly sources?: readonly string[];
  readonly handWritten?: { readonly because: string };
}

export const generatedField: FieldToken<readonly GeneratedFile[]> = defineField("/members/*/generated");
