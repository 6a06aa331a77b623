import { posix } from "node:path";
import { ChantError, DECLARATION_FILES } from "chant-host/plugin";
import type { Member, Plugin, Workspace } from "chant-host/plugin";
import { compareText, pathFrom } from "chant-host/plugin-kit";
import { ownersField, rulePathsPoint, settingsField } from "../../contract.ts";
import type { Settings } from "../../contract.ts";
import { withMembers, withRules } from "./blocks.ts";
import type { Block } from "./blocks.ts";
import { FORGES } from "./forges.ts";
import type { Forge } from "./forges.ts";
import { patternOf } from "./rules.ts";

export interface Owned {
  readonly member: Member;
  /** From the git root. */
  readonly dir: string;
  readonly owners: readonly string[];
}

export interface Plan {
  readonly forge: Forge;
  /** From the git root, and from the workspace root. */
  readonly path: string;
  readonly shown: string;
  readonly owned: readonly Owned[];
  readonly membersBlock: Block;
  /** The paths of the rule files, and their owners. */
  readonly rules: { readonly paths: readonly string[]; readonly owners: readonly string[] };
  /** The file as it is. */
  readonly bytes: Buffer | null;
  readonly lines: readonly string[];
  /** As it should be, with the line ending that it has. */
  readonly wanted: readonly string[];
  readonly content: string;
}

function settingsOf(workspace: Workspace): Settings {
  const settings = workspace.value(settingsField);
  if (settings) return settings;
  throw new ChantError("codeowners-invalid", "the declaration does not say which forge reads CODEOWNERS", {
    location: workspace.document.locate(""),
    remedy: 'Add "x-owners": { "forge": "github", "rules": ["@your-org/maintainers"] }.',
  });
}

/** A forge skips such a line in silence, which would leave its paths with no review. */
function refuseWhatIsSkipped(workspace: Workspace, forge: Forge, { rules }: Settings): void {
  const refuse = (pointer: string, what: string, remedy: string): never => {
    const location = workspace.document.locate(pointer);
    throw new ChantError("codeowners-invalid", `${forge.title} can't take ${what}`, { location, remedy });
  };
  const lists = [
    { value: rules, pointer: "/x-owners/rules", member: null },
    ...workspace.values(ownersField),
  ];
  for (const { value, pointer, member } of lists) {
    const index = value.findIndex((owner) => !forge.owner.test(owner));
    if (index >= 0)
      refuse(`${pointer}/${index}`, `the owner ${value[index]}`, "Name a user, a team or an email address.");
    if (member && /[*\p{Cc}]/u.test(member.dir))
      refuse(`${member.pointer}/dir`, `the directory ${JSON.stringify(member.dir)}`, "Rename it.");
  }
}

async function rulePaths(
  plugin: Plugin,
  workspace: Workspace,
  forge: Forge,
  prefix: string,
): Promise<string[]> {
  const paths = [...DECLARATION_FILES];
  for (const contribution of plugin.contributions(rulePathsPoint, { workspace })) {
    const pathsOf = await contribution.load();
    paths.push(...(await pathsOf(workspace)));
  }
  const own = paths.map((path) =>
    posix.join(prefix, path, workspace.tree.typeOf(path) === "directory" ? "/" : ""),
  );
  // A new file in an earlier place would take over from this one.
  const all = [...new Set([...forge.ciPaths, ...forge.places, ...own])].sort(compareText);
  const dirs = all.filter((path) => path.endsWith("/"));
  return all.filter((path) => !dirs.some((dir) => path !== dir && path.startsWith(dir)));
}

export async function planCodeowners(plugin: Plugin, workspace: Workspace): Promise<Plan> {
  const settings = settingsOf(workspace);
  const forge = FORGES[settings.forge];
  refuseWhatIsSkipped(workspace, forge, settings);
  const { repositoryTree: tree } = workspace;
  const prefix = pathFrom(tree.root, workspace.tree.root);
  const suffix = prefix === "." ? "" : ` of ${prefix}`;

  const owned = workspace
    .values(ownersField)
    .flatMap(({ member, value }) =>
      member ? { member, dir: posix.join(prefix, member.dir), owners: value } : [],
    )
    // A directory's line comes before those of the directories in it.
    .sort((a, b) => Number(b.dir === ".") - Number(a.dir === ".") || compareText(a.dir, b.dir));
  const lineOf = (path: string, owners: readonly string[]): string => [patternOf(path), ...owners].join(" ");
  const membersBlock = {
    name: `members${suffix}`,
    lines: owned.map(({ dir, owners }) => lineOf(`${dir}/`, owners)),
  };
  const rules = { paths: await rulePaths(plugin, workspace, forge, prefix), owners: settings.rules };
  const ruleLines = rules.paths.map((path) => lineOf(path, rules.owners));
  const rulesBlock = {
    name: `rules${suffix}`,
    lines: forge.section ? ["[Workspace rules]", ...ruleLines] : ruleLines,
  };

  const path = forge.places.find((place) => tree.typeOf(place) === "file") ?? forge.places[0];
  const shown = posix.relative(`/${prefix}`, `/${path}`);
  const [bytes, text] = await Promise.all([tree.readBytes(path), tree.readText(path)]);
  const lines = text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : [];
  const wanted = withRules(shown, withMembers(shown, forge, lines, membersBlock), rulesBlock);
  const ending = text?.includes("\r\n") ? "\r\n" : "\n";
  return {
    forge,
    path,
    shown,
    owned,
    membersBlock,
    rules,
    bytes,
    lines,
    wanted,
    content: wanted.join(ending) + ending,
  };
}
