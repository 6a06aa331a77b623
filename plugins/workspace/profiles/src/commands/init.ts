import { join, resolve } from "node:path";
import { SCHEMA_REFERENCE, schemaService } from "chant-host/contracts/schema";
import { ChantError, DECLARATION_FILES, inject, optional } from "chant-host/plugin";
import type { CommandCall, CommandResult, Injected, Plugin, Style, Tree } from "chant-host/plugin";
import { count } from "chant-host/plugin-kit";
import { LOCK_FILE } from "../../../shared/lineage.ts";
import type { ProfileDocument, ProfileInput } from "../../contract.ts";
import { lockText } from "../lock.ts";
import { parameterValues } from "../parameters.ts";
import { renderProfile } from "../profile.ts";
import type { Profile, ProfileFile } from "../profile.ts";

async function rootOf(plugin: Plugin, dir: string | undefined): Promise<string> {
  if (dir !== undefined) return resolve(plugin.cwd, dir);
  return plugin.git.find()?.root ?? plugin.cwd;
}

async function readProfile(plugin: Plugin, kinds: Tree, name: string | undefined): Promise<Profile> {
  const { json } = plugin;
  const document = await json.read<Profile>(kinds, `profiles/${name}/profile.json`, {
    code: "file-unreadable",
  });
  if (document) return document.value;
  throw new ChantError("usage-invalid", "--param needs a profile", { remedy: "Add --profile <name>." });
}

function refuseToOverwrite(root: Tree, paths: readonly string[]): void {
  if (root.typeOf(".") === "file") {
    throw new ChantError("usage-invalid", `${root.root} is a file`, { remedy: "Give a directory." });
  }
  const taken = [...new Set([...DECLARATION_FILES, ...paths])].filter((path) => root.typeOf(path) !== null);
  if (taken.length === 0) return;
  throw new ChantError("profile-conflict", `${root.root} already has ${taken.join(", ")}`, {
    remedy: "Nothing was written. Move those files, or give another directory.",
  });
}

function pointingAtSchema(file: ProfileFile): ProfileFile {
  if (!DECLARATION_FILES.includes(file.path)) return file;
  return { ...file, content: file.content.replace("{", () => `{\n  "$schema": "${SCHEMA_REFERENCE}",`) };
}

function summary({ profile, root, files, kept }: ProfileDocument, style: Style): string {
  return [
    ...files.map((path) => `  ${style.green("+")} ${path}`),
    ...kept.map((path) => style.dim(`  = ${path} is yours, and was kept`)),
    "",
    `Wrote ${count(files.length, "file")} of the ${profile} profile to ${root}.`,
    "Run `chant workspace check`, then commit them.",
  ].join("\n");
}

const services = { schemas: optional(schemaService) };

async function init(
  { schemas }: Injected<typeof services>,
  { plugin, input }: CommandCall<ProfileInput>,
): Promise<CommandResult<ProfileDocument>> {
  const { workspaces } = plugin;
  const kinds = workspaces.treeAt(join(plugin.host.directory, "kinds"));
  const root = workspaces.treeAt(await rootOf(plugin, input.dir));
  const definition = await readProfile(plugin, kinds, input.profile);
  const profile = String(input.profile);
  const parameters = parameterValues(definition, input, root.root);

  const copied = await renderProfile(kinds, definition, parameters);
  const rendered = schemas ? copied.map(pointingAtSchema) : copied;
  const kept = rendered.filter((file) => file.class === "seed" && root.typeOf(file.path) !== null);
  const files = rendered.filter((file) => !kept.includes(file));
  const lock = {
    path: LOCK_FILE,
    content: lockText({ profile, version: plugin.host.version, parameters, files }),
  };
  const written = [...files, lock];
  const paths = written.map(({ path }) => path);
  refuseToOverwrite(root, paths);

  const { writer } = plugin;
  const action = "init --profile";
  await writer.apply({
    action,
    files: written.map(({ path, content }) => ({ path: join(root.root, path), content, expected: null })),
  });
  const schema = await schemas?.file(await workspaces.read({ dir: root.root }));
  if (schema) await writer.apply({ action, files: [schema] });
  const data = {
    profile,
    root: root.root,
    parameters,
    files: paths,
    kept: kept.map(({ path }) => path),
    lock: LOCK_FILE,
  };
  return { data, text: (style) => summary(data, style) };
}

export const initProfile = inject(services, init);
