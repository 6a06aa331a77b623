/**
 * A supervisor is shared by everything on its machine, and does not know whose a service is.
 * So each apply notes what it made, and only that is ever pruned.
 */
import { mkdir } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { ChantError, isChantError, jsonService, messageOf, workspacesService } from "chant-host/plugin";
import writeFileAtomic from "write-file-atomic";
import type { Definition, ListedService } from "../../contract.ts";
import type { Box } from "../box.ts";
import { matches } from "../listed.ts";

const CODE = "service-state-invalid";

/** By `<workspace>/<member>`, so that a new clone of a box inherits its services. */
type Applied = Readonly<Record<string, readonly Definition[]>>;

export interface Ownership {
  /** Whether this box applied the service, and nobody has redefined it since. */
  isOurs(listed: ListedService): boolean;
  /** Another box of which the same is true. */
  otherOwner(listed: ListedService): string | undefined;
  claim(definition: Definition): void;
  release(name: string): void;
  save(): Promise<void>;
}

export function ownershipFile({ env }: Box): string {
  const stateHome = env.XDG_STATE_HOME || join(env.HOME || homedir(), ".local/state");
  return resolve(stateHome, "chant/services.json");
}

async function read({ plugin }: Box, file: string): Promise<Applied> {
  const tree = (await plugin.resolve(workspacesService)).treeAt(dirname(file));
  const json = await plugin.resolve(jsonService);
  const options = { code: CODE, validate: await plugin.validator("applied") };
  try {
    return (await json.read<{ boxes: Applied }>(tree, basename(file), options))?.value.boxes ?? {};
  } catch (error) {
    if (!isChantError(error)) throw error;
    const location = error.location && { ...error.location, file };
    throw new ChantError(CODE, error.message, { location, remedy: plugin.manifest.codes?.[CODE]?.remedy });
  }
}

/** It is the machine's state and no file of the workspace, so it passes no write guard. Arguments may be secret. */
async function write(file: string, boxes: Applied): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFileAtomic(file, `${JSON.stringify({ version: 1, boxes })}\n`, { mode: 0o600 });
  } catch (error) {
    throw new ChantError(CODE, `${file} can't be written: ${messageOf(error)}`, {
      remedy: "Check its permissions, or set XDG_STATE_HOME.",
    });
  }
}

export async function readOwnership(box: Box): Promise<Ownership> {
  const file = ownershipFile(box);
  const key = `${box.workspace.name}/${box.member.name}`;
  const { [key]: before = [], ...others } = await read(box, file);
  const ours = new Map(before.map((definition) => [definition.name, definition]));

  return {
    isOurs(listed) {
      const definition = ours.get(listed.name);
      return definition !== undefined && matches(listed, definition);
    },
    otherOwner: (listed) =>
      Object.keys(others).find((other) => others[other]?.some((definition) => matches(listed, definition))),
    claim: (definition) => void ours.set(definition.name, definition),
    release: (name) => void ours.delete(name),
    async save() {
      const after = [...ours.values()];
      if (JSON.stringify(after) !== JSON.stringify(before)) await write(file, { ...others, [key]: after });
    },
  };
}
