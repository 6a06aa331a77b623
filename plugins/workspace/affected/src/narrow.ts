import type { Request, Test } from "chant-host/contracts/selection";
import { ChantError, inject } from "chant-host/plugin";
import { selfAndAncestors } from "chant-host/plugin-kit";
import { requireFollowed } from "../../shared/unfollowed.ts";
import { changeServices, readChange } from "./change.ts";
import type { Services } from "./change.ts";
import { traceImpact } from "./impact/trace.ts";

/** The test of `--affected`. */
async function isAffected(services: Services, { workspace, input }: Request): Promise<Test> {
  const range = typeof input.affected === "string" ? input.affected : undefined;
  if (workspace.at !== null && range === undefined) {
    throw new ChantError("usage-invalid", "--affected needs a range beside --at", {
      remedy: "Give one that ends at that revision, as in --at v2 --affected v1..v2.",
    });
  }
  const change = await readChange(services, { range }, workspace);
  const { paths, causesOf, packages, shared, unfollowed } = await traceImpact(services, change);
  requireFollowed(unfollowed, "--affected");

  const touched = new Set([...packages(), ...paths.flatMap((path) => [...selfAndAncestors(path)])]);
  // An example is no member, so it goes with its own files and imports, and with the member that it sits in.
  return ({ entry, dir }) => {
    const owner = workspace.ownerOf(dir);
    if (owner && causesOf(owner).length > 0) return true;
    return entry.type === "group" && (shared.length > 0 || touched.has(dir));
  };
}

export default inject(changeServices, isAffected);
