import type { SourceText } from "chant-host/plugin-kit";
import { parseSource } from "chant-host/plugin-kit/typescript";

/** A specifier in a source, with the names it brings. */
export interface Mention {
  readonly specifier: string;
  readonly offset: number;
  /** Null for a namespace, which needs them all. */
  readonly names: readonly { readonly name: string; readonly offset: number }[] | null;
  readonly isDynamic?: boolean;
}

interface ImportName {
  readonly kind: string;
  readonly name: string | null;
  readonly start: number | null;
}

function namesOf(imported: readonly ImportName[], offset: number): Mention["names"] {
  if (imported.some(({ kind }) => kind !== "Name" && kind !== "Default")) return null;
  return imported.map(({ name, start }) => ({ name: name ?? "default", offset: start ?? offset }));
}

export function mentionsIn(source: SourceText): Mention[] {
  const { staticImports, staticExports, dynamicImports } = parseSource(source).module;
  const imports = staticImports.map(({ moduleRequest: { value, start }, entries }) => {
    const imported = entries.map(({ importName }) => importName);
    return { specifier: value, offset: start, names: namesOf(imported, start) };
  });
  const reExports = staticExports
    .flatMap(({ entries }) => entries)
    .flatMap(({ moduleRequest: from, importName }) =>
      from ? [{ specifier: from.value, offset: from.start, names: namesOf([importName], from.start) }] : [],
    );
  const dynamic = dynamicImports.flatMap(({ moduleRequest: { start, end } }) => {
    const specifier = /^(["'`])([^"'`$\\]*)\1$/.exec(source.text.slice(start, end))?.[2];
    return specifier === undefined ? [] : [{ specifier, offset: start, names: null, isDynamic: true }];
  });
  return [...imports, ...reExports, ...dynamic];
}
