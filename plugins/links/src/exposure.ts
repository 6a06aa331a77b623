import { oncePer } from "@chant-host/lib/collections";
import type { Kinds } from "chant-host/contracts/members";
import type { Member, Workspace } from "chant-host/plugin";
import { outputsField } from "../contract.ts";
import type { Ports } from "../contract.ts";

/** The outputs that a member exposes to links. */
export type Exposure = Pick<Ports, "outputs" | "incomplete">;

export type ExposureOf = (member: Member) => Exposure;

const NOTHING: Exposure = { outputs: [], incomplete: null };
const UNREAD: Exposure = { outputs: [], incomplete: "its source was not read" };

export function exposures(
  workspace: Workspace,
  kinds: Kinds | undefined,
  ports: ReadonlyMap<Member, Ports>,
): ExposureOf {
  return oncePer((member: Member): Exposure => {
    if (member.kind === "chant") return ports.get(member) ?? UNREAD;
    if (member.kind === "workspace") return NOTHING;
    const kind = kinds?.all.get(member.kind);
    const names = new Set([...(kind?.outputs ?? []), ...(workspace.value(outputsField, member) ?? [])]);
    return {
      outputs: [...names].map((name) => ({ name })),
      incomplete: kind ? null : `nothing supplies its kind, ${member.kind}`,
    };
  });
}
