import { isWithin } from "@chant-host/lib/paths";
import type { Location } from "chant-host/plugin";
import { parseSync } from "oxc-parser";
import type { CallExpression, Expression, NewExpression, Node, StaticImport } from "oxc-parser";

/** How a file may write a module's export: as a local name, or as `namespace.name`. */
function spellingsOf(imports: readonly StaticImport[], module: string, name: string): string[] {
  return imports
    .filter(({ moduleRequest }) => isWithin(moduleRequest.value, module))
    .flatMap(({ entries }) => entries)
    .flatMap(({ importName, localName }) => {
      if (importName.name === name) return [localName.value];
      return importName.name === null ? [`${localName.value}.${name}`] : [];
    });
}

function spellingOf(callee: Expression): string | null {
  if (callee.type === "Identifier") return callee.name;
  if (callee.type !== "MemberExpression" || callee.computed) return null;
  return `${spellingOf(callee.object)}.${callee.property.name}`;
}

/** Oxc's own visitor requires an ES module, which fails for anyone who runs the host inside jest. */
function* callsIn(node: unknown): Generator<CallExpression | NewExpression> {
  if (typeof node !== "object" || node === null) return;
  const candidate = node as Node;
  if (candidate.type === "CallExpression" || candidate.type === "NewExpression") yield candidate;
  for (const child of Object.values(node)) yield* callsIn(child);
}

/** The first place where a source file calls an export of a module, or of one of its subpaths. */
export function findCall(file: string, text: string, module: string, name: string): Location | null {
  const parsed = parseSync(file, text);
  const spellings = spellingsOf(parsed.module.staticImports, module, name);
  const call = [...callsIn(parsed.program)].find(({ callee }) =>
    spellings.includes(spellingOf(callee) ?? ""),
  );
  if (!call) return null;
  const lines = text.slice(0, call.start).split("\n");
  return { file, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}
