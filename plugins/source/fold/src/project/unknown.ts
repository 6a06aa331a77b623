import { nodeOf } from "../../contract.ts";
import type { Project, UnknownNode } from "../../contract.ts";
import { unknownFor } from "../evaluate/context.ts";
import type { FileExports } from "./entities.ts";

/** The unknown values that stand where an entity could. */
function unknownIn(value: unknown): UnknownNode[] {
  const node = nodeOf(value);
  if (node?.kind === "composite") return Object.values(node.members).flatMap(unknownIn);
  return node?.kind === "unknown" ? [node] : [];
}

function mayListEntities(value: unknown): boolean {
  return Array.isArray(value) && (value.length === 0 || value.some((item) => nodeOf(item)));
}

export function unknownExports(files: readonly FileExports[]): Project["unknown"] {
  // Code that didn't fold may add to a list.
  const effect = files.find(({ module }) => module.effect)?.module.effect;
  return files.flatMap(({ module: { file }, values }) =>
    [...values].flatMap(([exportName, value]) =>
      [value, effect && mayListEntities(value) ? unknownFor(effect) : []]
        .flat()
        .flatMap(unknownIn)
        .map((node) => ({ ...node, file, exportName })),
    ),
  );
}
