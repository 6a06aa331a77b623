import type { Repository } from "chant-host/plugin";

/** Null outside git, and before the first commit. */
export async function headOf(repository: Repository | null): Promise<string | null> {
  return (await repository?.readObject("HEAD"))?.id ?? null;
}
