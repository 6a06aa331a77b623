import { pointerTo } from "chant-host/plugin";
import type { Finding, Member } from "chant-host/plugin";
import { fieldsField } from "../../contract.ts";
import type { Kind } from "../../contract.ts";
import { fieldProblems, missingFields } from "../kinds/fields.ts";
import { probeFailed } from "../reasons.ts";
import { surveyCheck } from "./survey.ts";

function atKind(entry: Member, message: string, betterKind?: Kind): Finding {
  const pointer = `${entry.pointer}/kind`;
  return { entry, pointer, message, fix: betterKind && [{ op: "set", pointer, value: betterKind.name }] };
}

function namesOf(kinds: readonly Kind[]): string {
  return kinds.map(({ name }) => name).join(" and ");
}

export const checkProbes = surveyCheck(function* ({ workspace, kinds, probed }): Generator<Finding> {
  for (const { member, kind, claims } of probed) {
    const hasProbe = kind.precedence > 0;
    if (hasProbe && !claims.includes(kind)) yield atKind(member, probeFailed(member, kind).message);
    const missing = kind.fields ? missingFields(kind.fields, workspace.value(fieldsField, member)) : [];
    for (const path of missing)
      yield atKind(
        member,
        `member "${member.name}" lacks the field ${path.join(".")}, which its kind requires`,
      );
  }

  for (const { value, pointer, member } of workspace.values(fieldsField)) {
    const kind = member && kinds.all.get(member.kind);
    if (!kind) continue;
    for (const { path, message } of fieldProblems(kind.fields ?? {}, value)) {
      yield {
        entry: member,
        pointer: pointer + pointerTo(...path),
        message: `the field ${path.join(".")} of member "${member.name}" ${message}`,
      };
    }
  }
});

export const checkTies = surveyCheck(({ probed }) => {
  const tied = probed.filter(({ leaders }) => leaders.length > 1);
  return tied.map(({ member, leaders }) => {
    return atKind(
      member,
      `the kinds ${namesOf(leaders)} claim ${member.dir} with the same precedence, ${leaders[0]?.precedence}`,
    );
  });
});

export const checkOutranked = surveyCheck(function* ({ probed }): Generator<Finding> {
  for (const { member, kind, leaders } of probed) {
    const [winner, rival] = leaders;
    if (!winner || rival || winner === kind || kind.name === "other") continue;
    yield atKind(
      member,
      `member "${member.name}" has the kind ${kind.name}, but the kind ${winner.name} wins ${member.dir}`,
      winner,
    );
  }
});

export const checkOtherClaimed = surveyCheck(({ probed }) => {
  const claimed = probed.filter(({ kind, claims }) => kind.name === "other" && claims.length > 0);
  return claimed.map(({ member, leaders }) => {
    const message = `member "${member.name}" has the kind other, but ${member.dir} is claimed by ${namesOf(leaders)}`;
    return atKind(member, message, leaders.length === 1 ? leaders[0] : undefined);
  });
});
