import { identityService } from "chant-host/contracts/identity";
import type { Trust } from "chant-host/contracts/identity";
import { isChantError } from "chant-host/plugin";
import type { Base, Plugin, Workspace, WorkspacePlace } from "chant-host/plugin";
import type { ChangesDocument, ChangesInput } from "../../contract.ts";
import { summaryOf } from "../coverage/findings.ts";
import { describeRange } from "../git/range.ts";
import { judgeOf } from "../judge-changes.ts";
import { judgeCommits } from "../scope/commits.ts";
import type { CommitRules } from "../scope/commits.ts";
import { objectToCommit, requireAttested, withinScope } from "../scope/tests.ts";
import type { CommitTest } from "../scope/tests.ts";
import { pathsFrom } from "../scope/writes.ts";
import type { Subject } from "../subject.ts";
import { faultOfBase } from "./fault.ts";
import { ruleFilesOf } from "../rule-files.ts";

/** Whatever of a broken base still loads is used, and the rest is done without. */
function orNull<Value>(loading: Promise<Value>): Promise<Value | null> {
  return loading.catch((error: unknown) => (isChantError(error) ? null : Promise.reject(error)));
}

async function onlyRuleFiles(plugin: Plugin, place: WorkspacePlace, trust: Trust): Promise<CommitTest> {
  const isRuleFile = await ruleFilesOf(plugin, place);
  const fromRoot = pathsFrom(place.displayRoot);
  return ({ commit }) =>
    commit.touches
      .filter(({ path }) => !trust.policy.protectedPaths.includes(path))
      .map(({ path }) => fromRoot(path))
      .filter((path) => !isRuleFile(path))
      .map((path) => {
        const message = `${path} is no rule file, plugin or package manifest, so it is no part of a repair`;
        return { code: "repair-path-refused", path, verb: null, message };
      });
}

/** A signers file binds even when the policy around it is what broke. */
function signedByAdmin(trust: Trust, { repositoryTree }: WorkspacePlace): CommitTest {
  const hasSigners = repositoryTree.typeOf(trust.policy.signersPath) !== null;
  return ({ signer, reason }) => {
    if (!hasSigners || (signer !== null && trust.mayChangePolicy(signer))) return [];
    const why = signer === null ? reason : `${signer} is no admin`;
    return objectToCommit("repair-admin-required", `an admin must sign a repair: ${why}`);
  };
}

/** A writer who is known to be restricted stays so. One who only might be in an unknown class is let through. */
function withinKnownScope(subject: Subject, { displayRoot }: WorkspacePlace): CommitTest {
  const test = withinScope(subject.repository, displayRoot);
  return async (writing) => (await test(writing)).filter(({ code }) => code !== "write-scope-class-unknown");
}

async function commitRulesOf(
  plugin: Plugin,
  subject: Subject,
  input: ChangesInput,
  { base, place, workspace }: { base: Base; place: WorkspacePlace; workspace: Workspace | null },
): Promise<CommitRules | null> {
  const { repositoryTree } = place;
  // If the trust file is what broke, the last one that loaded says who is an admin, and who is restricted.
  const rules = { source: "base" as const, base, workspace, repositoryTree, salvage: true };
  const identity = await plugin.optional(identityService);
  const trust = await identity?.trust(rules);
  if (!trust) return null;
  const tests = [
    await onlyRuleFiles(plugin, place, trust),
    withinKnownScope(subject, place),
    ...(subject.range.isStaged ? [] : [signedByAdmin(trust, place)]),
    ...(input.require ? [requireAttested] : []),
  ];
  return { base, trust, judge: await orNull(judgeOf(plugin, rules, () => input.as !== undefined)), tests };
}

/** Judges a change as the repair of a broken base, with the built-in plugins alone. Null if base needs none. */
export async function judgeRepair(
  plugin: Plugin,
  subject: Subject,
  input: ChangesInput,
  rulesFrom: string | undefined,
): Promise<ChangesDocument | null> {
  const { workspaces } = plugin;
  const base = await subject.repository.base(rulesFrom);
  const place = base && (await workspaces.locate({ at: base.commit }));
  const fault = base && place && (await faultOfBase(plugin, base.commit));
  if (!base || !place || !fault) return null;

  const workspace = await orNull(workspaces.load(place));
  const commitRules = await commitRulesOf(plugin, subject, input, { base, place, workspace });
  if (!commitRules) throw fault;
  const scope = await judgeCommits(subject, commitRules);
  return {
    workspace: { name: workspace?.name ?? null, root: place.displayRoot },
    range: describeRange(subject.range),
    severity: "off",
    ignore: [],
    work: null,
    kinds: [],
    paths: [],
    findings: [],
    summary: summaryOf([]),
    scope,
    repair: { code: fault.code, message: fault.message },
    ok: scope.findings.length === 0,
  };
}
