const REFERENCE = /\$\{([A-Za-z_]\w*)\}/g;

export interface ExpandedCommand {
  readonly words: readonly string[];
  /** The variables that it uses and the environment lacks. */
  readonly unset: readonly string[];
}

/** Splits first and expands once, so a value stays inside its word and is never expanded itself. */
export function expandCommand(
  cmd: string,
  env: Readonly<Record<string, string | undefined>>,
): ExpandedCommand {
  const unset = new Set<string>();
  const valueOf = (reference: string, name: string): string => {
    const value = env[name];
    if (typeof value === "string") return value;
    unset.add(name);
    return reference;
  };
  const words = (cmd.match(/\S+/g) ?? []).map((word) => word.replaceAll(REFERENCE, valueOf));
  return { words, unset: [...unset] };
}
