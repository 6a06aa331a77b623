import { join } from "node:path";
import { historyService } from "chant-host/contracts/history";
import { identityService } from "chant-host/contracts/identity";
import type { Identity } from "chant-host/contracts/identity";
import type { StepContext } from "chant-host/contracts/ops";
import { recordsService } from "chant-host/contracts/records";
import { screenService } from "chant-host/contracts/secrets";
import { writeScopeService } from "chant-host/contracts/write-scope";
import { stepFailed } from "chant-host/lexicon-kit";
import { inject, optional } from "chant-host/plugin";
import type { Injected, Plugin } from "chant-host/plugin";
import { count, oneLine, pathFrom, someOf } from "chant-host/plugin-kit";
import { committerIdent, readCommit, TOOL, treeWithout, writeCommit } from "chant-host/plugin-kit/git";
import type { Change } from "chant-host/plugin-kit/git";
import { requireIdentified, sessionOf, sessionTrailer } from "../../../shared/attribution.ts";
import { withCapture } from "../../../shared/capture.ts";
import type { LeftOut } from "../../../shared/capture.ts";
import { shipField } from "../../contract.ts";
import { inWorkspace, waitsToShip } from "../paths.ts";
import { landedItems } from "./landed-items.ts";
import { requireInScope } from "./scope.ts";
import { withheldIn } from "./screen.ts";
import { settingOf } from "./setting.ts";
import type { Setting } from "./setting.ts";

const services = {
  identity: optional(identityService),
  screen: screenService,
  histories: historyService,
  records: optional(recordsService),
  writeScope: optional(writeScopeService),
};

type Services = Injected<typeof services>;

const PRINCIPAL = /^[^\p{Cc}<>]{1,200}$/u;
const EMAIL = /^[^\s:@]+@[^\s:@]+$/;
const STATUS = [
  "--no-optional-locks",
  "status",
  "--porcelain",
  "--untracked-files=normal",
  "--ignore-submodules=none",
];

interface Staged {
  readonly tree: string;
  /** Against HEAD. */
  readonly changes: readonly Change[];
}

interface Shipper {
  readonly by: string;
  readonly session: string | null;
}

async function shipperOf(identity: Identity | null, { env }: StepContext): Promise<string> {
  const by = env.CHANT_SHIP_BY?.trim() ?? "";
  if (!PRINCIPAL.test(by))
    throw stepFailed(
      "CHANT_SHIP_BY does not name who ships",
      "Set it to the person's principal, such as github:ines.",
    );
  await requireIdentified(identity, by);
  return by;
}

/** A commit has only the commit that a submodule is at, so the ship would lack these edits. */
async function editedSubmodules(plugin: Plugin, root: string, paths: readonly string[]): Promise<LeftOut[]> {
  const { git } = plugin;
  const edited: LeftOut[] = [];
  for (const path of paths) {
    if (await git.open(join(root, path)).run(STATUS))
      edited.push({ path, reason: "is a submodule with uncommitted work" });
  }
  return edited;
}

function refuse(files: readonly LeftOut[], remedy: string): void {
  if (files.length > 0)
    throw stepFailed(someOf(files.map(({ path, reason }) => `${path} ${reason}`)), remedy);
}

/** The workspace as it is on disk, in a repository that is otherwise as at HEAD. */
function stage({ plugin, screen }: Services, setting: Setting): Promise<Staged> {
  const { repository, workspace, ship } = setting;
  const isOurs = ({ path }: { path: string }): boolean => inWorkspace(workspace, path) !== null;
  return withCapture(setting, async ({ tree, changes, leftOut, submodules }) => {
    const withheld = await withheldIn(screen, repository, { head: setting.head, tree });
    refuse(withheld.filter(isOurs), `Remove it, or ignore the file. ${screen.howToAllow}`);
    const edited = await editedSubmodules(
      plugin,
      repository.root,
      submodules.filter(waitsToShip(workspace, ship)),
    );
    refuse([...leftOut.filter(isOurs), ...edited], "Commit it yourself, or remove or ignore it.");

    const elsewhere = changes.filter((change) => !isOurs(change));
    return { tree: await treeWithout(repository, tree, elsewhere), changes: changes.filter(isOurs) };
  });
}

/** An approval names the commit, so the run after it must come to the same one. Bookkeeping may have gone on meanwhile. */
async function stillWaiting(
  setting: Setting,
  { tree }: Staged,
  { by, session }: Shipper,
): Promise<string | null> {
  const { repository, workspace, ship, head, waitingRef } = setting;
  const waiting = await readCommit(repository, waitingRef);
  if (waiting?.parents[0] !== head || !waiting.author.startsWith(`${by} <`)) return null;
  // A person may land what a session prepared, which stays bound to it.
  if (!waiting.message.includes(sessionTrailer(session))) return null;
  const counts = waitsToShip(workspace, ship);
  return (await repository.diffTrees(waiting.tree, tree)).some(({ path }) => counts(path))
    ? null
    : waiting.id;
}

async function commitStaged(
  { records }: Services,
  setting: Setting,
  { tree, changes }: Staged,
  { by, session }: Shipper,
): Promise<string> {
  const { repository, head, waitingRef } = setting;
  const [items, committer] = await Promise.all([
    landedItems(records, setting, changes),
    committerIdent(repository),
  ]);
  const author = `${by} <${EMAIL.test(by) ? by : TOOL.email}>${committer.slice(committer.lastIndexOf(">") + 1)}`;
  const landed = items.map((item) => `Chant-Record: ${oneLine(item)}\n`);
  const trailers = [sessionTrailer(session), ...landed].join("");
  const message = [`Ship ${count(changes.length, "changed file")}\n`, trailers].filter(Boolean).join("\n");
  const { id } = await writeCommit(repository, { tree, parents: [head], author, committer, message });
  await repository.run(["update-ref", waitingRef, id]);
  return id;
}

async function commitToShip(injected: Services, setting: Setting, shipper: Shipper): Promise<string> {
  const { plugin, writeScope } = injected;
  const staged = await stage(injected, setting);
  const counts = waitsToShip(setting.workspace, setting.ship);
  if (!staged.changes.some(({ path }) => counts(path))) return setting.head;

  const { by, session } = shipper;
  if (session !== null && writeScope) {
    const rules = plugin.rules ?? (await plugin.governed()).rules;
    const claim = { principal: by, sessions: [session] };
    await requireInScope(writeScope, rules, claim, { repository: setting.repository, ...staged });
  }
  return (await stillWaiting(setting, staged, shipper)) ?? commitStaged(injected, setting, staged, shipper);
}

/** The list is base's, or an edit could add itself to it. */
function exemptBookkeeping({ rules }: Plugin, context: StepContext): void {
  const workspace = rules?.workspace;
  const member = workspace?.ownerOf(pathFrom(workspace.root, context.dir));
  if (!workspace || !member) return;
  for (const path of workspace.value(shipField, member)?.bookkeeping ?? [])
    context.exempt(join(workspace.root, path));
}

/** The branch stays put until `shipLand`. It may be base, whose rules must not change before they have judged the gate. */
async function shipCommit(injected: Services, context: StepContext): Promise<object> {
  const { plugin, identity, histories } = injected;
  const by = await shipperOf(identity, context);
  const setting = await settingOf(plugin, histories, context);
  const commit = await commitToShip(injected, setting, { by, session: sessionOf(context) });
  exemptBookkeeping(plugin, context);
  context.log(`shipping ${commit.slice(0, 12)}${commit === setting.head ? ", which is HEAD" : ""}, as ${by}`);
  return { commit, by };
}

export default inject(services, shipCommit);
