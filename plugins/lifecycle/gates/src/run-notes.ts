/** What one checkout remembers of an Op's gates, so that a run can say why an approval no longer fits. */
import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Repository } from "chant-host/plugin";
import { pathFrom } from "chant-host/plugin-kit";
import { produce } from "../../shared/produce.ts";
import type { GateRequest } from "../contract.ts";
import type { SignedPlan } from "./signed-plan.ts";

/** The digest that a gate last came to, and what went into it. */
type Note = { readonly version: 1 } & Pick<SignedPlan, "digest" | "parts">;

async function noteFile(repository: Repository, { dir, op, gate }: GateRequest): Promise<string> {
  const gitDir = (await repository.run(["rev-parse", "--absolute-git-dir"])).replace(/\n$/, "");
  const name = createHash("sha256")
    .update([pathFrom(repository.root, dir), op, gate].join("\n"))
    .digest("hex");
  return join(gitDir, "chant/runs", `${name}.json`);
}

async function readNote(file: string): Promise<Note | null> {
  try {
    const note = JSON.parse(await readFile(file, "utf8")) as Partial<Note>;
    return note.version === 1 ? (note as Note) : null;
  } catch {
    return null;
  }
}

/** Notes the plan. If the one before it is among the `approved`, names the parts that differ. */
export async function changesSince(
  repository: Repository,
  request: GateRequest,
  approved: readonly string[],
  { digest, parts }: SignedPlan,
): Promise<string[]> {
  const file = await noteFile(repository, request);
  const earlier = await readNote(file);
  const note: Note = { version: 1, digest, parts };
  if (earlier?.digest !== digest)
    await produce(file, (temporary) => writeFile(temporary, JSON.stringify(note)));
  if (!earlier || !approved.includes(earlier.digest)) return [];
  return Object.keys({ ...earlier.parts, ...parts }).filter((name) => earlier.parts[name] !== parts[name]);
}
