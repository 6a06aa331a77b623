import { compareText } from "chant-host/plugin-kit";
import { overlookedEdits } from "chant-host/plugin-kit/git";
import { withCapture } from "../../../shared/capture.ts";
import type { Capture, OnBranch } from "../../../shared/capture.ts";
import type { LeftOut } from "../../contract.ts";
import type { Services } from "../services.ts";
import type { LocalPart } from "./format.ts";

/** The working tree, split into what may leave the machine and what may not. */
export interface Work extends Pick<Capture, "tree" | "leftOut" | "index"> {
  /** The paths that the screen held back. `tree` has them as HEAD does. */
  readonly withheld: ReadonlySet<string>;
  readonly local: LocalPart;
  /** The submodules whose work only `local` has. */
  readonly submoduleWork: readonly LeftOut[];
  /** Edits that git is told not to look at, which neither part has. */
  readonly overlooked: readonly LeftOut[];
}

export function byPath(files: readonly LeftOut[]): LeftOut[] {
  return files.toSorted((a, b) => compareText(a.path, b.path));
}

export function withWork<Result>(
  services: Services,
  checkout: OnBranch,
  use: (work: Work) => Promise<Result>,
): Promise<Result> {
  const { repository } = checkout;
  return withCapture(checkout, async ({ tree, changes, leftOut, submodules, index }) => {
    const [withheld, overlooked] = await Promise.all([
      services.screen.changes(repository, changes),
      overlookedEdits(repository),
    ]);
    if (withheld.size > 0) await index.set([...withheld.keys()], "before");
    const named = [...withheld].map(([{ path }, reason]) => ({ path, reason }));

    const inner = submodules.length > 0 ? await import("./submodules.ts") : null;
    const saved = await inner?.saveSubmodules(services, repository.root, submodules);
    return use({
      tree: withheld.size > 0 ? await index.writeTree() : tree,
      index,
      leftOut: [...leftOut, ...named],
      withheld: new Set(named.map(({ path }) => path)),
      local: { tree, submodules: saved?.commits ?? new Map() },
      submoduleWork: saved?.leftOut ?? [],
      overlooked: overlooked.map((path) => ({ path, reason: "has an edit that git is told to overlook" })),
    });
  });
}
