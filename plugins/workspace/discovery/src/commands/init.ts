import { basename, join, resolve } from "node:path";
import { SCHEMA_REFERENCE, schemaService } from "chant-host/contracts/schema";
import { ChantError, DECLARATION_FILES, inject, optional } from "chant-host/plugin";
import type {
  CommandCall,
  CommandResult,
  Injected,
  JsonObject,
  Plugin,
  Repository,
  Tree,
  WorkspacePlace,
} from "chant-host/plugin";
import { pathFrom, toName } from "chant-host/plugin-kit";
import type { InitDocument, InitInput } from "../../contract.ts";
import { planCopies } from "../packs.ts";
import { packagesOf, proposalServices, propose } from "../propose.ts";
import { proposalText } from "./init-text.ts";

const services = { ...proposalServices, schemas: optional(schemaService) };

const FILE = "chant.workspace.json";

function requireVacant(tree: Tree, dir: string): void {
  if (tree.typeOf(".") !== "directory") {
    throw new ChantError("usage-invalid", `there is no directory ${dir}`, { remedy: "Create it first." });
  }
  const existing = DECLARATION_FILES.find((file) => tree.typeOf(file) !== null);
  if (!existing) return;
  throw new ChantError("declaration-exists", `${join(tree.root, existing)} exists already`, {
    remedy: "`chant workspace member discover` finds the projects that it lacks.",
  });
}

async function workspaceName(
  given: string | undefined,
  tree: Tree,
  repository: Repository | null,
  title: string | undefined,
): Promise<string> {
  if (given !== undefined) {
    if (/^[a-z0-9][a-z0-9-]{0,39}$/.test(given)) return given;
    const message =
      "a name is 1 to 40 lower-case letters, digits or hyphens, and does not start with a hyphen";
    throw new ChantError("usage-invalid", message, { remedy: `Try --name ${toName(given, "workspace")}.` });
  }
  const origin =
    repository?.root === tree.root ? await repository.attempt(["remote", "get-url", "origin"]) : null;
  const fromOrigin = /([^/:]+?)(?:\.git)?\/?\s*$/.exec(origin?.stdout.toString().trim() ?? "")?.[1];
  return toName(fromOrigin ?? title ?? basename(tree.root), "workspace");
}

async function render(plugin: Plugin, declaration: JsonObject): Promise<string> {
  const edits = Object.entries(declaration).map(([key, value = null]) => ({
    op: "set" as const,
    pointer: `/${key}`,
    value,
  }));
  return plugin.json.edit("{}\n", edits);
}

async function init(
  injected: Injected<typeof services>,
  { plugin, input, terminal }: CommandCall<InitInput>,
): Promise<CommandResult<InitDocument>> {
  const { workspaces, git } = plugin;
  const caller = { ...injected, terminal };
  const root =
    input.dir === undefined ? (git.find(plugin.cwd)?.root ?? plugin.cwd) : resolve(plugin.cwd, input.dir);
  const tree = workspaces.treeAt(root);
  requireVacant(tree, input.dir ?? root);

  const repository = git.find(root);
  const repositoryTree = workspaces.treeAt(repository?.root ?? root);
  const place: WorkspacePlace = {
    tree,
    repositoryTree,
    repositoryRoot: repository?.root ?? null,
    displayRoot: root,
    file: FILE,
  };
  const empty = await workspaces.load(place, JSON.stringify({ name: "new", schema: 1, members: [] }));
  const name = await workspaceName(
    input.name,
    tree,
    repository,
    (await packagesOf(caller, empty)).titleOf("."),
  );
  const { entries, packs, directories, skipped } = await propose(caller, empty, input.kinds === true, name);

  const pins = packs.map(({ path }) => ({ path }));
  const { schemas } = injected;
  const declaration = {
    ...(schemas && { $schema: SCHEMA_REFERENCE }),
    name,
    schema: 1,
    members: entries,
    ...(pins.length > 0 ? { pins } : {}),
  };
  const content = await render(plugin, declaration);
  // A proposal that can't be read back must not be written.
  await workspaces.load(place, content);
  const files = [...(await planCopies(packs, tree)), { path: join(root, FILE), content, expected: null }];

  const chantMembers = entries.filter(({ kind }) => kind === "chant");
  const proposed: InitDocument = {
    root,
    written: false,
    declaration,
    packs: packs.map(({ path }) => path),
    leaving: directories.filter((dir) => dir !== "."),
    stacks: Object.fromEntries(chantMembers.map((member) => [member.name, `${name}-${member.name}`])),
    skipped,
  };
  const shown = pathFrom(plugin.cwd, join(root, FILE));
  const asks = !input.yes && !input.json && terminal.interactive;
  if (asks) terminal.note(proposalText(proposed, content, input, terminal.style));
  const written = input.yes === true || (asks && (await terminal.confirm(`\nWrite ${shown}?`)));
  const action = "workspace init";
  if (written) await plugin.writer.apply({ action, files });
  // The schema has the kinds of the packs, which are only now on disk.
  const schema = written && (await schemas?.file(await workspaces.load(place)));
  if (schema) await plugin.writer.apply({ action, files: [schema] });

  const outcome = written
    ? `Wrote ${shown}. Next, run \`chant workspace check\`.`
    : "Nothing was written. Add --yes to write it.";
  return {
    data: { ...proposed, written },
    text: (style) => (asks ? outcome : `${proposalText(proposed, content, input, style)}\n\n${outcome}`),
  };
}

export default inject(services, init);
