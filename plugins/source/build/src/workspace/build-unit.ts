import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ChantError } from "chant-host/plugin";
import type { CommandCall, JsonObject, Location } from "chant-host/plugin";
import { parseJson, pathFrom } from "chant-host/plugin-kit";
import type { BuildDocument, BuildOptions, Toolchain } from "../../contract.ts";
import { buildProject } from "../project/build.ts";
import { evaluateProject } from "../project/evaluate.ts";
import type { Sources } from "../project/evaluate.ts";
import { isListName } from "../project/file-list.ts";
import { flagsOf, runToolchain, toolchainFailure } from "./run.ts";

/** A project with this many files takes longer to build than a process takes to start, so it gets a core of its own. */
const FILES_WORTH_A_PROCESS = 300;
const MAIN_OUTPUT = "chant-output";

export type Built = Pick<BuildDocument, "format" | "output" | "files" | "dataFiles" | "warnings">;

export interface UnitBuild extends Sources {
  readonly call: CommandCall<BuildOptions>;
  readonly toolchain: Toolchain;
  readonly params: JsonObject;
  readonly atRoot: boolean;
}

interface PrintedFailure {
  readonly error: { code: string; message: string; remedy?: string; location: Location | null };
  readonly diagnostics?: unknown;
}

function buildArguments({ call: { input }, params, atRoot }: UnitBuild): string[] {
  const { format, lexicon, env, sandbox, strict } = input;
  const param = Object.entries(params).map(([name, value]) => `${name}=${String(value)}`);
  return ["build", ".", ...flagsOf({ format, lexicon, env, sandbox, strict, param, "root-only": atRoot })];
}

/** Another release of chant may not know `--json`, so its files are read back from a temporary directory. */
async function buildWithOther(build: UnitBuild): Promise<Built> {
  const scratch = mkdtempSync(join(tmpdir(), "chant-build-"));
  try {
    const args = [...buildArguments(build), "--output", join(scratch, MAIN_OUTPUT)];
    const result = await runToolchain(build.call, build.toolchain, build.place.shownFrom, args);
    if (result.exitCode !== 0) throw toolchainFailure(build.toolchain, result);
    const written = readdirSync(scratch, { recursive: true, encoding: "utf8" })
      .map((name) => join(scratch, name))
      .filter((path) => statSync(path).isFile() && !isListName(path));
    const texts = Object.fromEntries(
      written.map((path) => [pathFrom(scratch, path), readFileSync(path, "utf8")]),
    );
    const { [MAIN_OUTPUT]: output = "", ...files } = texts;
    const format = output.startsWith("{") ? "json" : "yaml";
    return { format, output, files, dataFiles: [], warnings: [] };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function buildInChild(build: UnitBuild): Promise<Built> {
  const result = await runToolchain(build.call, build.toolchain, build.place.shownFrom, [
    ...buildArguments(build),
    "--json",
  ]);
  const printed = parseJson(result.stdout) as Built | PrintedFailure | undefined;
  if (!printed) throw toolchainFailure(build.toolchain, result);
  if (!("error" in printed)) return printed;
  const { error, diagnostics } = printed;
  throw new ChantError(error.code, error.message, { ...error, document: { diagnostics } });
}

async function buildHere({
  call: { plugin, input, terminal },
  fold,
  place,
  params,
}: UnitBuild): Promise<Built> {
  const request = {
    fold,
    place,
    params,
    options: { ...input, output: undefined },
    onOutput: (line: string) => terminal.note(line),
  };
  return buildProject(plugin, await evaluateProject(plugin, request), request);
}

export async function buildUnit(build: UnitBuild, isAlone: boolean): Promise<Built> {
  if (build.toolchain.source !== "reader") return buildWithOther(build);
  if (isAlone) return buildHere(build);
  const { tree, dir, exclude } = build.place;
  const files = await build.fold.discover(tree, dir, { exclude });
  return files.length < FILES_WORTH_A_PROCESS ? buildHere(build) : buildInChild(build);
}
