import { inject } from "chant-host/plugin";
import type { CheckContext, Finding } from "chant-host/plugin";
import { classReferencesPoint, membersService } from "../../contract.ts";
import { dirMissing, noMatches, unknownKind } from "../reasons.ts";
import { surveyCheck } from "./survey.ts";

const services = { members: membersService };

export const checkPins = inject(
  services,
  async ({ members }, { workspace }: CheckContext): Promise<Finding[]> => {
    if (workspace.pins.length === 0) return [];
    const problems = [
      ...(await members.kinds(workspace)).problems,
      ...(await members.classes(workspace)).problems,
    ];
    // A pin that can't be opened fails the same way for kinds and for classes.
    const distinct = new Map(
      problems.map(({ pin, message }) => [pin.pointer + message, { pointer: pin.pointer, message }]),
    );
    return [...distinct.values()];
  },
);

export const checkKnownKinds = inject(
  services,
  async function* ({ members }, { plugin, workspace }: CheckContext): AsyncGenerator<Finding> {
    const kinds = await members.kinds(workspace);
    for (const entry of workspace.members.filter(({ kind }) => !kinds.all.has(kind))) {
      yield { entry, pointer: `${entry.pointer}/kind`, message: unknownKind(entry, kinds).message };
    }

    for (const source of plugin
      .contributions(classReferencesPoint, { workspace })
      .filter(({ applies }) => applies)) {
      const known = (await members.classes(workspace)).all.map(({ name }) => name).sort();
      for (const { name, pointer } of (await source.load())(workspace)) {
        if (known.includes(name)) continue;
        const message = `no pin supplies the principal class "${name}"; the known classes are ${known.join(", ")}`;
        yield { entity: name, pointer, part: "key", message };
      }
    }
  },
);

export const checkDirectories = surveyCheck(({ missing }) =>
  missing.map((entry) => ({ entry, pointer: `${entry.pointer}/dir`, message: dirMissing(entry).message })),
);

export function checkOtherMembers({ workspace }: CheckContext): Finding[] {
  const others = workspace.members.filter(({ kind }) => kind === "other");
  return others.map((entry) => ({
    entry,
    message: `member "${entry.name}" has the kind other: ${entry.because}`,
  }));
}

export const checkEmptyGroups = inject(
  services,
  async ({ members }, { workspace }: CheckContext): Promise<Finding[]> => {
    const groups = await members.groups(workspace);
    const empty = groups.filter(({ matches }) => matches.length === 0);
    return empty.map(({ group }) => ({
      entry: group,
      pointer: `${group.pointer}/glob`,
      message: noMatches(group).message,
    }));
  },
);
