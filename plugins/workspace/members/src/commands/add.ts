import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { ChantError, inject } from "chant-host/plugin";
import type {
  CommandCall,
  CommandResult,
  Injected,
  JsonEdit,
  JsonObject,
  Workspace,
} from "chant-host/plugin";
import { readJsonInput } from "chant-host/plugin-kit";
import { membersService } from "../../contract.ts";
import type { MemberAddInput, Members, MemberWriteDocument } from "../../contract.ts";
import { whyUnreadable } from "../reasons.ts";
import { editEntry } from "./edit-entry.ts";

const services = { members: membersService };

type Call = CommandCall<MemberAddInput>;

async function fieldsFromOptions(
  members: Members,
  { input }: Call,
  workspace: Workspace,
): Promise<JsonObject> {
  if (input.dir === undefined) {
    throw new ChantError("write-usage-invalid", "the member's fields are missing", {
      remedy: "Give --dir <dir>, or --from <file>.",
    });
  }
  const dir = posix.join(input.dir, ".");
  const kinds = await members.kinds(workspace);
  const kind =
    input.kind ?? (await kinds.claims(dir))[0]?.name ?? (input.because === undefined ? undefined : "other");
  if (kind !== undefined)
    return { dir, kind, ...(input.because === undefined ? {} : { because: input.because }) };
  if (workspace.tree.typeOf(dir) !== "directory") {
    throw new ChantError("write-input-invalid", `there is no directory ${dir}`, {
      remedy: "Create it, or correct --dir. It starts from the workspace root.",
    });
  }
  throw new ChantError("write-usage-invalid", `no kind claims ${dir}`, {
    remedy: "Give --kind, or --because to add it with the kind other.",
  });
}

/** A tool may declare a member with `--from` before it makes the directory, so that form only warns. */
async function reviewMember(
  members: Members,
  { plugin, input, terminal }: Call,
  after: Workspace,
): Promise<void> {
  const member = after.member(input.name);
  const reason = member && (await whyUnreadable(after.tree, await members.kinds(after), member));
  if (!reason) return;
  if (input.from !== undefined) return terminal.note(`${reason.code}: ${reason.message}`);
  throw new ChantError("write-input-invalid", `${reason.code}: ${reason.message}`, {
    remedy: plugin.manifest.codes?.[reason.code]?.remedy,
  });
}

async function planAddition(members: Members, call: Call, workspace: Workspace): Promise<JsonEdit[]> {
  const { name, from } = call.input;
  const entry = {
    name,
    ...(from === undefined
      ? await fieldsFromOptions(members, call, workspace)
      : await readJsonInput(call, from)),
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
}

function add(
  { members }: Injected<typeof services>,
  call: Call,
): Promise<CommandResult<MemberWriteDocument>> {
  return editEntry(members, call, {
    action: "add",
    plan: (workspace) => planAddition(members, call, workspace),
    review: (after) => reviewMember(members, call, after),
  });
}

export default inject(services, add);
