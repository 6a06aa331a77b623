import { inject } from "chant-host/plugin";
import type { CheckFunction, Finding, Member, Workspace } from "chant-host/plugin";
import { oncePer } from "chant-host/plugin-kit";
import { membersService } from "../../contract.ts";
import type { Kind, Kinds, Members } from "../../contract.ts";

/** A member whose directory exists and whose kind is known. */
export interface ProbedMember {
  readonly member: Member;
  readonly kind: Kind;
  readonly claims: readonly Kind[];
  /** The claims that share the highest precedence. More than one is a tie. */
  readonly leaders: readonly Kind[];
}

export interface Survey {
  readonly workspace: Workspace;
  readonly kinds: Kinds;
  readonly missing: readonly Member[];
  readonly probed: readonly ProbedMember[];
}

async function takeSurvey(workspace: Workspace, members: Members): Promise<Survey> {
  const { tree } = workspace;
  const kinds = await members.kinds(workspace);
  const missing: Member[] = [];
  const probed: ProbedMember[] = [];
  for (const member of workspace.members) {
    const kind = kinds.all.get(member.kind);
    const claims = await kinds.claims(member.dir);
    if (claims.length === 0 && tree.typeOf(member.dir) !== "directory") missing.push(member);
    else if (kind)
      probed.push({
        member,
        kind,
        claims,
        leaders: claims.filter(({ precedence }) => precedence === claims[0]?.precedence),
      });
  }
  return { workspace, kinds, missing, probed };
}

const surveyOnce = oncePer(takeSurvey);

/** A check of the survey, which looks at each member's directory once for all of them. */
export function surveyCheck(check: (survey: Survey) => Iterable<Finding>): CheckFunction {
  return inject({ members: membersService }, async ({ members }, { workspace }) =>
    check(await surveyOnce(workspace, members)),
  );
}
