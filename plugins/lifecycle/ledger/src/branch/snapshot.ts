import type { GitHistory } from "chant-host/contracts/history";
import { ChantError } from "chant-host/plugin";
import type { GitObject, TreeEntry } from "chant-host/plugin";
import { groupBy, oncePer } from "chant-host/plugin-kit";
import type { LedgerSnapshot } from "../../contract.ts";
import { enclosingPrefix, memberPrefix, pathOf } from "../paths.ts";
import { editsSince } from "./history.ts";
import { parseDocument, parseLines } from "./lines.ts";
import { latestReleases } from "./releases.ts";

const DIRECTORY_MODE = "40000";
const MAX_WHOLE_READ_MIB = 32;

/** Each entry of a tree object is `<mode> <name>\0<raw object id>`. */
function entriesOf({ id, content }: GitObject): TreeEntry[] {
  const entries: TreeEntry[] = [];
  for (let start = 0; start < content.length;) {
    const [space, end] = [content.indexOf(" ", start), content.indexOf(0, start)];
    const type = content.toString("latin1", start, space) === DIRECTORY_MODE ? "directory" : "file";
    entries.push({ name: content.toString("utf8", space + 1, end), type });
    start = end + 1 + id.length / 2;
  }
  return entries;
}

function requireFitsInMemory(path: string, bytes: Buffer | null): void {
  if (!bytes || bytes.length <= MAX_WHOLE_READ_MIB * 1024 * 1024) return;
  const message = `${path} on the ledger is over ${MAX_WHOLE_READ_MIB} MiB, which is too much to read whole`;
  throw new ChantError("ledger-unreadable", message, {
    remedy: "`chant ledger show <store> --limit <count>` reads its last facts.",
  });
}

export function openSnapshot(repository: GitHistory, commit: string | null): LedgerSnapshot {
  const objectAt = async (path: string): Promise<GitObject | null> =>
    commit === null ? null : repository.readObject(`${commit}:${path}`);

  const listings = new Map<string, Promise<TreeEntry[]>>();
  function list(dir: string): Promise<TreeEntry[]> {
    const listing =
      listings.get(dir) ?? objectAt(dir).then((tree) => (tree?.type === "tree" ? entriesOf(tree) : []));
    listings.set(dir, listing);
    return listing;
  }

  async function bytes(path: string): Promise<Buffer | null> {
    const object = await objectAt(path);
    if (object === null || object.type === "blob") return object?.content ?? null;
    throw new ChantError("ledger-unreadable", `${path} on the ledger is not a file`, {
      remedy: `Look at it with \`git ls-tree -r chant/lifecycle\`.`,
    });
  }

  const namesIn = oncePer(
    (entries: readonly TreeEntry[]) => new Set(entries.map(({ name }) => memberPrefix(name))),
  );
  async function readPrefix(prefix: string): Promise<string> {
    const enclosing = enclosingPrefix(prefix);
    return namesIn(await list(`${enclosing}_members`)).has(prefix.slice(enclosing.length))
      ? prefix
      : enclosing;
  }

  return {
    commit,
    list,
    bytes,
    async lines(path, accepts, last = Infinity) {
      const content = await bytes(path);
      if (last === Infinity) requireFitsInMemory(path, content);
      return parseLines(content, accepts, last);
    },
    document: async (path) => parseDocument(await bytes(path)),
    async writesSince(time) {
      const commits = commit === null ? [] : [...(await editsSince(repository, commit, time))];
      return commits.map(([id, edits]) => ({
        paths: edits.map(({ path }) => path),
        snapshot: openSnapshot(repository, id),
      }));
    },
    releases: async (prefix, env) => latestReleases(await bytes(pathOf(prefix, { kind: "releases", env }))),
    readPrefix,
    async readers(members, prefixOf) {
      const read = await Promise.all(
        members.map(async (member) => ({ member, at: await readPrefix(prefixOf(member)) })),
      );
      const groups = new Map([[prefixOf(null), []], ...groupBy(read, ({ at }) => at)]);
      return [...groups].map(([prefix, group]) => ({
        prefix,
        members: group.map(({ member }) => member),
        layout: prefix === prefixOf(null) ? "flat" : "members",
        shared: group.length > 1,
        label: group.find(({ member }) => prefixOf(member) === prefix)?.member.name ?? "-",
      }));
    },
  };
}

/** Every file below a directory, which is `""` or ends in a slash. */
export async function filesBelow(snapshot: LedgerSnapshot, dir: string): Promise<string[]> {
  const entries = await snapshot.list(dir.slice(0, -1));
  const nested = entries.map(({ name, type }) =>
    type === "directory" ? filesBelow(snapshot, `${dir}${name}/`) : [dir + name],
  );
  return (await Promise.all(nested)).flat();
}
