import type { Repository } from "chant-host/plugin";

/** The address that git would put on a commit made now, or null if it knows none. */
export async function authorEmail(repository: Repository): Promise<string | null> {
  const { stdout } = await repository.attempt(["var", "GIT_AUTHOR_IDENT"]);
  return /<([^>]+)>/.exec(stdout.toString())?.[1] ?? null;
}
