import { join } from "node:path";
import { recordsService } from "chant-host/contracts/records";
import { screenService } from "chant-host/contracts/secrets";
import { ChantError, inject, isChantError, optional } from "chant-host/plugin";
import type {
  CommandCall,
  CommandResult,
  Injected,
  Member,
  Plugin,
  Repository,
  Workspace,
} from "chant-host/plugin";
import { downThePath, joinPath, oneLine } from "chant-host/plugin-kit";
import { tipOf, uncommittedFiles } from "chant-host/plugin-kit/git";
import type { ExportDocument, ExportInput, ExportManifest } from "../../contract.ts";
import { chooseMembers, chooseTarget } from "../choose.ts";
import { exportedDeclaration } from "../declaration.ts";
import { collectFiles, hashOf, inspect, jsonFile, setContent } from "../files.ts";
import type { ExportFiles } from "../files.ts";
import { keepEarlier } from "../keep.ts";
import { carryLineages } from "../lineage.ts";
import { MANIFEST, planWrite } from "../plan.ts";
import { refuseWrittenSecrets, removeSecrets } from "../screen.ts";
import { selectionOf } from "../selection.ts";
import type { Selection } from "../selection.ts";
import { applyPlan } from "../write.ts";
import { exportText } from "./export-text.ts";

const services = { screen: screenService, records: optional(recordsService) };

interface Contents extends Pick<ExportDocument, "manifest" | "switched" | "leftOut"> {
  readonly files: ExportFiles;
}

async function originOf(
  repository: Repository,
  workspace: Workspace,
  { dirs }: Selection,
): Promise<ExportManifest["from"]> {
  const [revision, files] = await Promise.all([tipOf(repository, "HEAD"), uncommittedFiles(repository)]);
  const places = new Set([workspace.file, ...dirs].map((place) => joinPath(workspace.displayRoot, place)));
  const isCarried = downThePath(false, (above, path) => above || places.has(path));
  return {
    workspace: workspace.name,
    revision,
    dirty: files.some(({ path }) => isCarried(path.toString())),
  };
}

/** Another plugin's field may name a member that is left behind. */
async function requireReadable(
  plugin: Plugin,
  workspace: Workspace,
  target: Member,
  text: string,
): Promise<void> {
  const { repositoryTree, repositoryRoot, file } = workspace;
  const displayRoot = joinPath(workspace.displayRoot, target.dir);
  const place = {
    tree: workspace.tree.subtree(target.dir),
    repositoryTree,
    repositoryRoot,
    displayRoot,
    file,
  };
  await plugin.workspaces.load(place, text).catch((error: unknown) => {
    if (!isChantError(error)) throw error;
    throw new ChantError(
      "export-member-refused",
      `the exported declaration would be unreadable: ${error.message}`,
      {
        remedy: "Export the members that it names too.",
      },
    );
  });
}

async function assemble(
  { screen, records }: Injected<typeof services>,
  { plugin, input, terminal }: CommandCall<ExportInput>,
  workspace: Workspace,
  target: Member,
): Promise<Contents> {
  const repository = plugin.git.open(workspace.root);
  const whole = !input.members?.length;
  const members = await chooseMembers(plugin, workspace, input.members ?? [], target);
  const selection = await selectionOf(records, workspace, members, whole);
  const [from, { files, repositories }] = await Promise.all([
    originOf(repository, workspace, selection),
    collectFiles(repository, workspace, selection),
  ]);
  const withheld = await removeSecrets(screen, workspace.root, files);
  const leftOut = [
    ...repositories.map((path) => ({ path, reason: "is a git repository of its own" })),
    ...withheld,
  ];
  for (const { path, reason } of leftOut)
    terminal.note(oneLine(`warning: ${path} ${reason}, so it is left out`));
  if (withheld.length > 0) terminal.note(screen.howToAllow);

  const { declaration, dropped } = exportedDeclaration(workspace, selection);
  setContent(
    files,
    workspace.file,
    jsonFile(declaration),
    inspect(join(workspace.root, workspace.file))?.hash,
  );
  const { locks, hostValues, switched } = await carryLineages(plugin, workspace, files, input.param ?? []);
  await refuseWrittenSecrets(screen, workspace.root, files);
  await requireReadable(plugin, workspace, target, String(files.get(workspace.file)?.content));

  const hashes = Object.fromEntries(
    [...files].map(([path, { hostHash, hash }]) => [path, { host: hostHash, export: hash }]),
  );
  const names = members.map(({ name }) => name);
  const described = {
    from,
    member: target.name,
    members: names,
    whole,
    dirs: selection.dirs,
    files: hashes,
    locks,
    hostValues,
    dropped,
  };
  const id = `exp-${hashOf(JSON.stringify(described)).slice(-12)}`;
  return { files, switched, leftOut, manifest: { schema: 1, id, ...described } };
}

async function runExport(
  injected: Injected<typeof services>,
  call: CommandCall<ExportInput>,
): Promise<CommandResult<ExportDocument>> {
  const { plugin, input, terminal } = call;
  const workspace = await plugin.workspaces.read();
  const target = chooseTarget(workspace, input.to);
  terminal.progress(`Exporting to ${target.dir}`);
  const { files, manifest, switched, leftOut } = await assemble(injected, call, workspace, target);
  const data = {
    member: target.name,
    dir: target.dir,
    manifest,
    files: files.size,
    switched,
    leftOut,
    written: !input.dryRun,
  };

  const places = { hostRoot: workspace.root, target: workspace.tree.subtree(target.dir) };
  const write = async (): Promise<void> => {
    const plan = await planWrite(plugin, places, files);
    await keepEarlier(call, workspace, target, plan.keep);
    // The manifest goes last, so that it vouches only for files that are there.
    setContent(files, MANIFEST, jsonFile(manifest));
    applyPlan(places, files, { ...plan, write: [...plan.write, MANIFEST] });
  };
  if (input.dryRun) await planWrite(plugin, places, files);
  else await plugin.writer.withLock(join(places.target.root, MANIFEST), write);
  terminal.progress(null);
  return { data, text: () => exportText(data) };
}

export default inject(services, runExport);
