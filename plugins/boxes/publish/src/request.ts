import { ChantError } from "chant-host/plugin";
import type { Workspace } from "chant-host/plugin";
import { fitsTrailer } from "chant-host/plugin-kit/git";
import { requireIdentified } from "../../shared/attribution.ts";
import type { PublishInput, PublishRequest } from "../contract.ts";
import type { Services } from "./services.ts";

const ITEM = /^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$/;
const REPOSITORY = /^[A-Za-z0-9][A-Za-z0-9-]{0,38}\/[A-Za-z0-9._-]{1,100}$/;

function misuse({
  item,
  records = false,
  by,
  head,
  dryRun,
}: PublishInput): [message: string, remedy: string] | null {
  if (records === (item !== undefined))
    return ["it takes a work item or --records, and not both", "Give one of the two."];
  if (item !== undefined && !ITEM.test(item)) {
    const remedy =
      "Use 1 to 128 letters, digits, dots, underscores or hyphens, starting with a letter or digit.";
    return [`${JSON.stringify(item)} is not a work item's id`, remedy];
  }
  if (by === undefined && !dryRun) return ["nobody is named as publishing", "Give --by <principal>."];
  if (by !== undefined && !fitsTrailer(by))
    return ["--by is not a principal", "Use 1 to 200 characters, with no control characters."];
  if (head !== undefined && !REPOSITORY.test(head))
    return [`--head ${head} is not a repository`, "Write it as owner/name."];
  return null;
}

export function requireUsage(input: PublishInput): void {
  const [message, remedy] = misuse(input) ?? [];
  if (message) throw new ChantError("write-usage-invalid", message, { remedy });
}

/** What the publisher is asked, for someone whom the identity rule at base accepts. */
export async function requestFor(
  { identity, factories }: Services,
  workspace: Workspace,
  input: PublishInput,
): Promise<PublishRequest> {
  const { member, item = null, head = null, dryRun = false } = input;
  const by = input.by?.trim() ?? null;
  if (by !== null) await requireIdentified(identity, by);
  const factory = factories?.find(workspace)?.factory ?? null;
  const action = item === null ? "records" : "item";
  return {
    contract: 1,
    action,
    member,
    item,
    by,
    head,
    dryRun,
    workspace: { root: workspace.root },
    factory,
  };
}
