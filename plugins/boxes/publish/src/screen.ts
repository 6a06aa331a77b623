import type { ResolvedFactory } from "chant-host/contracts/factory";
import type { GitHistory } from "chant-host/contracts/history";
import type { Screen, ScreenedCommit, Withheld } from "chant-host/contracts/secrets";
import { ChantError } from "chant-host/plugin";
import type { Location } from "chant-host/plugin";
import { someOf } from "chant-host/plugin-kit";
import { remoteNames, tipOf } from "chant-host/plugin-kit/git";
import { checkoutOf, withCapture } from "../../shared/capture.ts";
import type { PublishRequest } from "../contract.ts";

const WORK_BRANCHES = "chant/work/";

export function withheldFrom(commits: ReadonlyMap<string, ScreenedCommit>): Withheld[] {
  return [...commits].flatMap(([id, { withheld }]) =>
    withheld.map(({ path, reason }) => ({ path, reason: `${reason} in commit ${id.slice(0, 12)}` })),
  );
}

/** `outcome` says what has and has not happened. */
export function refuseAny(
  screen: Screen,
  withheld: readonly Withheld[],
  outcome: string,
  location: Location,
): void {
  if (withheld.length === 0) return;
  const files = new Set(withheld.map(({ path, reason }) => `${path} ${reason}`));
  throw new ChantError("publish-withheld", someOf([...files]), {
    location,
    remedy: `${outcome} Take that out of the files and of the unpushed commits. ${screen.howToAllow}`,
  });
}

/** The item's branch and HEAD, since a publisher may push either, or their merge. */
async function inCommits(
  screen: Screen,
  repository: GitHistory,
  request: PublishRequest,
): Promise<Withheld[]> {
  const factory = request.factory as ResolvedFactory | null;
  const prefixes = request.item === null ? [] : [WORK_BRANCHES, factory?.publish?.branchPrefix];
  const branches = prefixes.flatMap((prefix) => (prefix ? `refs/heads/${prefix}${request.item}` : []));
  const [head, ...built] = await Promise.all(["HEAD", ...branches].map((ref) => tipOf(repository, ref)));
  const tips = [head, ...built].flatMap((tip) => tip ?? []);
  // With no remote, all of history is unpushed, and only the item is new.
  const known = head && (await remoteNames(repository)).length === 0 ? [head] : [];
  return withheldFrom(await screen.commits(repository, tips, known));
}

/** Only the publisher knows which files it takes for records, so all that it could commit is judged. */
async function inUncommitted(screen: Screen, repository: GitHistory): Promise<Withheld[]> {
  const checkout = await checkoutOf(repository);
  if (!checkout) {
    const listed = await repository.run(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    return screen.files(repository.root, listed.split("\0").filter(Boolean));
  }
  const [onDisk, staged] = await Promise.all([
    withCapture(checkout, async ({ changes }) => changes),
    repository.diffIndex(checkout.head),
  ]);
  const withheld = await screen.changes(repository, [...onDisk, ...staged]);
  return [...withheld].map(([{ path }, reason]) => ({ path, reason }));
}

/** Screens what the publisher is asked to send before it runs, since it may send that by other means than git. */
export async function requireNoSecret(
  screen: Screen,
  repository: GitHistory,
  request: PublishRequest,
  location: Location,
): Promise<void> {
  const withheld = [
    ...(await inCommits(screen, repository, request)),
    ...(request.action === "records" ? await inUncommitted(screen, repository) : []),
  ];
  refuseAny(screen, withheld, "Nothing was run.", location);
}
