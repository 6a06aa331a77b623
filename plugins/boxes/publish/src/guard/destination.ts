import type { Repository } from "chant-host/plugin";
import { remoteNames } from "chant-host/plugin-kit/git";

/** A URL with a token in it, or with another protocol, leads to the same repository. */
function placeOf(url: string): string {
  const bare = url.replace(/^(?:[\w+]+:\/\/)?(?:[^/]*@)?/, "");
  const isOnDisk = /^[./]/.test(bare);
  return isOnDisk ? bare : bare.replace(":", "/").replace(/(?:\.git)?\/*$/, "");
}

/** The remotes that push to a URL. Only their branches tell what is there already. */
export async function remotesAt(repository: Repository, url: string | null): Promise<string[]> {
  if (url === null) return [];
  const remotes: string[] = [];
  for (const name of await remoteNames(repository)) {
    const own = await repository.run(["remote", "get-url", "--push", "--", name]);
    if (placeOf(own.trimEnd()) === placeOf(url)) remotes.push(name);
  }
  return remotes;
}

export function trackingPrefix(remote: string): string {
  return `refs/remotes/${remote}/`;
}
