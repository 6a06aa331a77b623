import { ChantError, kindProbeHook, messageOf } from "chant-host/plugin";
import type {
  DirectoryTest,
  JsonObject,
  KindDefinition,
  KindProbing,
  Plugin,
  ProbeClause,
  Workspace,
} from "chant-host/plugin";
import { compareText } from "chant-host/plugin-kit";
import type { Kind, Kinds, PinProblem } from "../../contract.ts";
import { RESERVED_KIND_NAMES } from "./built-in.ts";
import { builtInClauses } from "./clauses.ts";
import { createProber } from "./prober.ts";

type Clauses = Map<string, ProbeClause>;

/** Lets plugins add kinds and clauses, this one first. A mistake is thrown inside the tap, so the kernel names its plugin. */
async function collectFromPlugins(plugin: Plugin, workspace: Workspace, clauses: Clauses): Promise<Kind[]> {
  const added: KindDefinition[] = [];
  const probing: KindProbing = {
    workspace,
    addKind(kind) {
      if (kind.name === "examples" || added.some(({ name }) => name === kind.name))
        throw new Error(`the kind "${kind.name}" exists already`);
      // Only a reserved kind may outrank all others, or claim nothing.
      if (!RESERVED_KIND_NAMES.includes(kind.name) && !(kind.precedence >= 1 && kind.precedence <= 999))
        throw new Error("a kind's precedence is from 1 to 999");
      added.push(kind);
    },
    addClause(name, clause) {
      if (clauses.has(name)) throw new Error(`the probe clause "${name}" exists already`);
      clauses.set(name, clause);
    },
  };
  await plugin.call(kindProbeHook, Object.freeze(probing), { workspace });
  return added.map((kind) => ({ ...kind, pin: null }));
}

function testsOf(probe: JsonObject, clauses: Clauses): DirectoryTest[] {
  return Object.entries(probe).map(([name, value]) => {
    const clause = clauses.get(name);
    if (clause) return clause(value);
    throw new Error(
      `there is no probe clause "${name}"; the known ones are ${[...clauses.keys()].join(", ")}`,
    );
  });
}

function refuseUnreadable(file: string, error: unknown): never {
  throw new ChantError("file-unreadable", `${file} can't be read: ${messageOf(error)}`, {
    remedy: "Correct the file.",
  });
}

export async function loadKinds(
  plugin: Plugin,
  workspace: Workspace,
  more: readonly KindDefinition[] = [],
): Promise<Kinds> {
  const clauses: Clauses = new Map();
  const kinds = await collectFromPlugins(plugin, workspace, clauses);
  const problems: PinProblem[] = [];
  if (workspace.pins.length > 0) {
    const { readPinnedKinds } = await import("../pins/kinds.ts");
    const taken = [...RESERVED_KIND_NAMES, ...kinds.map(({ name }) => name)];
    kinds.push(...(await readPinnedKinds({ plugin, workspace, problems }, taken)));
  }
  const free = more.filter(({ name }) => !kinds.some((kind) => kind.name === name));
  kinds.push(...free.map((kind) => ({ ...kind, pin: null })));

  const testsByKind = new Map<Kind, DirectoryTest[]>();
  for (const kind of kinds.sort((a, b) => compareText(a.name, b.name))) {
    try {
      testsByKind.set(kind, testsOf(kind.probe, clauses));
    } catch (error) {
      const message = `the kind "${kind.name}" can't be probed: ${messageOf(error)}`;
      if (!kind.pin)
        throw new ChantError("plugin-failed", message, {
          remedy: "Correct its probe in the plugin that adds it.",
          cause: error,
        });
      problems.push({ pin: kind.pin, message });
    }
  }
  const all = new Map([...testsByKind.keys()].map((kind) => [kind.name, kind]));
  function testOf(probe: JsonObject): (dir: string) => Promise<boolean> {
    const tests = testsOf(probe, new Map([...clauses, ...builtInClauses(refuseUnreadable)]));
    return async (dir) =>
      (await Promise.all(tests.map(async (test) => test(workspace.tree, dir)))).includes(true);
  }
  return { all, problems, testOf, ...createProber(workspace.tree, testsByKind) };
}
