/** Base is a local ref, which may be stale or hold commits that nobody else has seen. So the remote's rules bind a run too. */
import type { Published } from "chant-host/contracts/gates";
import { ChantError, isChantError, servicesOf } from "chant-host/plugin";
import { defaultRemote } from "chant-host/plugin-kit/git";
import { lastSeen, publishedOn } from "../../../shared/default-branch.ts";
import type { BranchTip } from "../../../shared/default-branch.ts";
import { services as needs } from "../services.ts";
import type { Services } from "../services.ts";
import { compareWithBase } from "./base-gates.ts";
import type { Comparison, LoadedOp } from "./base-gates.ts";
import { readBaseOps } from "./base-ops.ts";
import { gatesOf } from "./types.ts";
import type { Op } from "./types.ts";

/** Whether these Ops, or any at that commit, have a quorum or a gate that it declares as signed. */
async function isGuardedAt(services: Services, ops: readonly Op[], commit: string): Promise<boolean> {
  const { plugin, gates } = services;
  const hasGuard = async (op: Op, dir: string): Promise<boolean> => {
    for (const { signalName, approval } of gatesOf(op)) {
      // A declaration that can't be read may name it.
      const isSigned = await gates.ruleOf(signalName, dir, commit).then(Boolean, () => true);
      if (isSigned || approval?.quorum) return true;
    }
    return false;
  };
  for (const op of ops) if (await hasGuard(op, plugin.cwd)) return true;
  const repositoryTree = await plugin.git.open().tree(commit);
  for (const { op, dir } of await readBaseOps(services, { repositoryTree, workspace: null }))
    if (await hasGuard(op, dir)) return true;
  return false;
}

async function hasSignedGate({ gates }: Services, ops: readonly Op[]): Promise<boolean> {
  const answers = ops.flatMap(gatesOf).map(({ signalName }) => gates.isSigned(signalName));
  return (await Promise.all(answers)).includes(true);
}

/** The remote is asked only if something in this clone shows a signed gate or a quorum. */
async function isWorthAsking(
  services: Services,
  ops: readonly Op[],
  seen: BranchTip | null,
): Promise<boolean> {
  if (ops.flatMap(gatesOf).some(({ approval }) => approval?.quorum)) return true;
  if (await hasSignedGate(services, ops)) return true;
  for (const commit of new Set([seen?.commit, services.plugin.rules?.base?.commit]))
    if (commit && (await isGuardedAt(services, ops, commit))) return true;
  return false;
}

/** Undefined with no remote, or no gate for it to guard. Offline, it is as this clone last saw it. */
export async function findPublished(services: Services, ops: readonly Op[]): Promise<Published | undefined> {
  const { git, rules } = services.plugin;
  const repository = git.open();
  const remote = await defaultRemote(repository);
  if (remote === null) return undefined;
  const seen = await lastSeen(repository, remote);
  if (!(await isWorthAsking(services, ops, seen))) return undefined;
  return publishedOn(repository, remote, rules?.base ?? null, { ask: true });
}

/** As `compareWithBase`, with the remote's default branch for base. */
export async function compareWithPublished(
  { plugin }: Services,
  { commit, name, remedy }: NonNullable<Published["apart"]>,
  sequence: readonly LoadedOp[],
): Promise<Comparison[]> {
  try {
    return await compareWithBase(await servicesOf(await plugin.governed({ base: commit }), needs), sequence);
  } catch (error) {
    if (!isChantError(error)) throw error;
    throw new ChantError(error.code, `with ${name} as base, ${error.message}`, {
      location: error.location,
      remedy: `This clone's base is not that commit. ${remedy} No step has run.`,
      cause: error,
    });
  }
}
