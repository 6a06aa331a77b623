import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { readJsonInput } from "@chant-host/lib/json-input";
import { ChantError } from "chant-host/plugin";
import type { CommandCall, CommandResult, JsonObject, Workspace } from "chant-host/plugin";
import { membersService } from "../../contract.ts";
import type { MemberAddInput, MemberWriteDocument } from "../../contract.ts";
import { editEntry } from "./edit-entry.ts";

async function fieldsFromOptions(
  { plugin, input }: CommandCall<MemberAddInput>,
  workspace: Workspace,
): Promise<JsonObject> {
  if (input.dir === undefined) {
    throw new ChantError("write-usage-invalid", "the member's fields are missing", {
      remedy: "Give --dir <dir>, or --from <file>.",
    });
  }
  const dir = posix.join(input.dir, ".");
  const kinds = await (await plugin.resolve(membersService)).kinds(workspace);
  const kind =
    input.kind ?? (await kinds.claims(dir))[0]?.name ?? (input.because === undefined ? undefined : "other");
  if (kind !== undefined)
    return { dir, kind, ...(input.because === undefined ? {} : { because: input.because }) };
  throw new ChantError("write-usage-invalid", `no kind claims ${dir}`, {
    remedy: "Give --kind, or --because to add it with the kind other.",
  });
}

export default function add(call: CommandCall<MemberAddInput>): Promise<CommandResult<MemberWriteDocument>> {
  const { name, from } = call.input;
  return editEntry(call, "add", async (workspace) => {
    const entry = {
      name,
      ...(from === undefined ? await fieldsFromOptions(call, workspace) : await readJsonInput(call, from)),
    };
    if (entry.name !== name) {
      const message = `the input is named ${JSON.stringify(entry.name)}, not "${name}"`;
      throw new ChantError("write-input-invalid", message, { remedy: "Leave the name out of the input." });
    }
    const existing = workspace.entry(name);
    if (!existing) return [{ op: "set", pointer: "/members/-", value: entry }];
    if (isDeepStrictEqual({ ...existing.raw }, entry)) return [];
    throw new ChantError("member-exists", `the declaration has a different entry called "${name}"`, {
      location: workspace.document.locate(existing.pointer),
      remedy: "Choose another name, or remove that entry first.",
    });
  });
}
