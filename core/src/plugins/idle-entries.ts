/** Entries of a manifest that could never fire. A guard or check that is skipped in silence is worse than one that is refused. */
import {
  checksHook,
  commandFinishedEvent,
  commandStartedEvent,
  declarationLoadedEvent,
  declarationLoadHook,
  pluginActivatedEvent,
  pluginFailedEvent,
} from "chant-host/plugin";
import type { Condition, Manifest, SchemaProblem, TapManifest } from "chant-host/plugin";
import { inputKeyOf } from "../commands/table.ts";
import { closest } from "../json/suggest.ts";
import { BUILT_INS } from "./built-in.ts";

const KERNEL_TOKENS = [
  declarationLoadHook,
  commandStartedEvent,
  commandFinishedEvent,
  declarationLoadedEvent,
  pluginActivatedEvent,
  pluginFailedEvent,
];
const FILE_CONDITIONS = ["files", "repositoryFiles", "memberFiles", "localFiles"] as const;

function problem(pointer: string, message: string, remedy: string): SchemaProblem {
  return { pointer, part: "value", message, remedy };
}

/** An id of another outside plugin's can't be judged, since that one may be absent. */
function* unknownIds({
  taps = [],
  listens = [],
  contributes = [],
  owns = [],
}: Manifest): Generator<SchemaProblem> {
  const known = [
    ...KERNEL_TOKENS.map(({ id }) => id),
    ...BUILT_INS.flatMap(({ manifest }) => manifest.owns ?? []),
    ...owns,
  ];
  const lists = {
    taps: taps.map((tap: TapManifest | string) => (typeof tap === "string" ? tap : tap.hook)),
    listens,
    contributes: contributes.map(({ point }) => point),
  };
  for (const [list, ids] of Object.entries(lists)) {
    for (const [index, id] of ids.entries()) {
      const pointer = `/${list}/${index}`;
      if (id === checksHook.id)
        yield problem(pointer, `${id} is tapped by checks alone`, 'List it under "checks".');
      const [owner, name] = id.split(".");
      const isOurs = name === undefined || owner === "host" || BUILT_INS.some(({ key }) => key === owner);
      if (!isOurs || id === "*" || known.includes(id)) continue;
      const likely = closest(id, known);
      yield problem(
        pointer,
        `nothing is called ${id}`,
        likely ? `Did you mean "${likely}"?` : "The reference lists the ids.",
      );
    }
  }
}

/** What another outside plugin declares can't be judged, since that one may be absent. */
function namesOutsider({ needs = [], uses = [] }: Manifest): boolean {
  return [...needs, ...uses].some((id) => !BUILT_INS.some(({ key }) => key === id));
}

function inputKeysOf({ commands = [], extends: extensions = [] }: Manifest): string[] {
  const names = commands.flatMap((command) => command.arguments?.map(({ name }) => name) ?? []);
  return [...names, ...[...commands, ...extensions].flatMap(({ options = [] }) => options.map(inputKeyOf))];
}

function* unmeetable(when: Condition, pointer: string, manifest: Manifest): Generator<SchemaProblem> {
  if (Object.values(when).flat().length === 0)
    yield problem(pointer, "this condition lists nothing, so it never holds", "Leave it out.");
  for (const key of FILE_CONDITIONS) {
    const index = when[key]?.findIndex((path) => path.includes("*")) ?? -1;
    if (index >= 0)
      yield problem(`${pointer}/${key}/${index}`, "a condition takes paths, and no globs", "Name the files.");
  }
  const owners = [manifest, ...BUILT_INS.map((builtIn) => builtIn.manifest)];
  for (const [index, name] of (namesOutsider(manifest) ? [] : (when.options ?? [])).entries()) {
    if (name !== "json" && !owners.some((owner) => inputKeysOf(owner).includes(name)))
      yield problem(
        `${pointer}/options/${index}`,
        `no command has the option ${name}`,
        "Write a command's option, in camel case.",
      );
  }
  for (const [index, at] of (when.fields ?? []).entries()) {
    if (at.includes("/x-") && namesOutsider(manifest)) continue;
    if (!owners.some(({ fields }) => fields?.some((field) => field.at === at)))
      yield problem(
        `${pointer}/fields/${index}`,
        `no plugin has the field ${at}`,
        `List it under "fields", or its plugin under "uses".`,
      );
  }
}

export function* idleEntries(manifest: Manifest): Generator<SchemaProblem> {
  yield* unknownIds(manifest);
  for (const list of ["checks", "taps", "contributes"] as const) {
    for (const [index, { when }] of (manifest[list] ?? []).entries())
      if (when) yield* unmeetable(when, `/${list}/${index}/when`, manifest);
  }
}
