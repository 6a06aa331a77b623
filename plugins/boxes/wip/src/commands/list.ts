import { historyService } from "chant-host/contracts/history";
import { inject } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected, Repository, Style } from "chant-host/plugin";
import { table } from "chant-host/plugin-kit";
import { currentBranch, localRefs, tipOf } from "chant-host/plugin-kit/git";
import type { ListDocument } from "../../contract.ts";
import { SNAPSHOTS } from "../refs.ts";
import { readablePolicy } from "../replication/policy.ts";
import { readState, stateText } from "../replication/state.ts";
import { chainFrom } from "../snapshots/format.ts";

const services = { histories: historyService };

async function readBranches(
  repository: Repository,
  only: string | undefined,
): Promise<ListDocument["branches"]> {
  const refs = [...(await localRefs(repository, SNAPSHOTS))];
  const wanted = refs.filter(([ref]) => only === undefined || ref === SNAPSHOTS + only);
  return Promise.all(
    wanted.map(async ([ref, tip]) => {
      const snapshots = (await chainFrom(repository, tip)).map(({ snapshot }) => snapshot);
      return { branch: ref.slice(SNAPSHOTS.length), ref, tip, snapshots };
    }),
  );
}

function listText({ branches, replication }: ListDocument, style: Style): string {
  const rows = branches.flatMap(({ branch, snapshots }) =>
    snapshots.map(({ commit, at, kind, by, label }) => [
      branch,
      commit.slice(0, 12),
      at,
      kind,
      by ?? "-",
      label ?? "-",
    ]),
  );
  const snapshots =
    rows.length > 0
      ? table(style, ["BRANCH", "SNAPSHOT", "TAKEN", "KIND", "BY", "LABEL"], rows)
      : "No snapshots. `chant workspace wip save` takes one.";
  return replication ? `${snapshots}\n\n${stateText(replication, style)}` : snapshots;
}

async function list(
  { histories }: Injected<typeof services>,
  { plugin, input, terminal }: CommandCall<{ readonly branch?: string }>,
): Promise<CommandResult<ListDocument>> {
  const repository = histories.of(plugin.git.open());
  const policy = await readablePolicy(plugin, terminal);
  const [branch, head, branches, replication] = await Promise.all([
    currentBranch(repository),
    tipOf(repository, "HEAD"),
    readBranches(repository, input.branch),
    policy && readState(repository, policy),
  ]);
  const data = { checkout: { branch, head }, branches, replication };
  return { data, text: (style) => listText(data, style) };
}

export default inject(services, list);
