import type { GitHistory } from "chant-host/contracts/history";
import type { Screen } from "chant-host/contracts/secrets";
import { someOf } from "chant-host/plugin-kit";
import type { LeftOut, RefState } from "../../contract.ts";
import { Outgoing } from "./outgoing.ts";

export interface ScreenedRef {
  readonly ref: string;
  /** What to push, which for snapshots may be a rewritten chain. */
  readonly commit: string;
  /** Why it must not be pushed at all. */
  readonly refusal: string | null;
  /** What was taken out of its snapshots. */
  readonly leftOut: readonly LeftOut[];
  readonly lfsObjects: readonly string[];
}

type Tip = Pick<RefState, "ref" | "commit">;

function verdictOn(screen: Screen, { ref, commit }: Tip, outgoing: Outgoing): ScreenedRef {
  if (!outgoing.carriesSecret(commit))
    return { ref, commit, refusal: null, leftOut: [], lfsObjects: outgoing.lfsObjectsOf(commit) };
  const files = someOf(outgoing.withheldFrom(commit).map(({ path, reason }) => `${path} ${reason}`));
  const refusal = `it was not sent, since ${files}. Take that out of its history. ${screen.howToAllow}`;
  return { ref, commit, refusal, leftOut: [], lfsObjects: [] };
}

/** Judges all that these refs would carry to a remote that has the `known` commits. Only snapshots are ours to rewrite. */
export async function screenRefs(
  screen: Screen,
  repository: GitHistory,
  refs: readonly RefState[],
  known: readonly string[],
): Promise<ScreenedRef[]> {
  const outgoingFrom = async (tips: readonly Tip[]): Promise<Outgoing> => {
    const ids = tips.map(({ commit }) => commit);
    return new Outgoing(await screen.commits(repository, ids, known));
  };
  const objects = await Promise.all(refs.map(({ commit }) => repository.readObject(commit)));
  const outgoing = await outgoingFrom(refs);

  const screened: ScreenedRef[] = [];
  for (const [index, state] of refs.entries()) {
    const verdict = verdictOn(screen, state, outgoing);
    if (objects[index]?.type !== "commit") {
      screened.push({ ...verdict, refusal: "it was not sent, since only a commit can be screened" });
    } else if (state.class === "wip" && verdict.refusal !== null) {
      const { scrub } = await import("./scrub.ts");
      const { commit, leftOut } = await scrub(screen, repository, state, outgoing);
      const tip = { ref: state.ref, commit };
      screened.push({ ...verdictOn(screen, tip, await outgoingFrom([tip])), leftOut });
    } else {
      screened.push(verdict);
    }
  }
  return screened;
}
