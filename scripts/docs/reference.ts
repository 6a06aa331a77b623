import { basename, dirname } from "node:path";
import type { CheckManifest, CommandManifest, Manifest } from "chant-host/plugin";
import type { BuiltInSource } from "../bundle/project.ts";

/** A code such as WAW019 says nothing by itself, so the page gives its meaning. */
const NUMBERED = /^[A-Z]+\d+$/;

/** The folders of `plugins/`, in the order of the manual. */
const AREAS: Readonly<Record<string, string>> = {
  workspace: "The workspace",
  governance: "Governance",
  source: "Infrastructure source",
  lifecycle: "Ops and the ledger",
  boxes: "Boxes",
  policy: "Agent policy",
  colony: "Colonies",
  tooling: "The host",
};

function code(text: string): string {
  return `\`${text}\``;
}

/** Escapes what Markdown would take for a tag, outside code. */
function escaped(text: string): string {
  return text.replaceAll(/(`[^`]*`)|</g, (_match, quoted?: string) => quoted ?? "&lt;");
}

/** Leaves out each name that has no values. */
function list(entries: readonly (readonly [name: string, values: readonly string[]])[]): string {
  return entries
    .filter(([, values]) => values.length > 0)
    .map(([name, values]) => `- ${name}: ${values.map(code).join(", ")}`)
    .join("\n");
}

function fieldsOf({ fields = [] }: Manifest): string[] {
  return fields.map(({ at }) =>
    at.replace("/members/*/", "members[].").replace(/^\//, "").replaceAll("/", "."),
  );
}

function pluginBlocks(manifests: readonly Manifest[]): string[] {
  return [
    "## Plugins",
    "`chant plugins list` gives the job of each, and says whether it is on.",
    "### Who owns each field of the declaration",
    list(manifests.map((manifest) => [manifest.id, fieldsOf(manifest)])),
  ];
}

function commandItem(command: CommandManifest): string {
  const positionals = (command.arguments ?? []).map(({ name, required }) =>
    required ? `<${name}>` : `[${name}]`,
  );
  return `- ${code([command.name, ...positionals].join(" "))}: ${escaped(command.summary)}`;
}

function areaOf(directory: string): string {
  return basename(dirname(directory));
}

function commandBlocks(builtIns: readonly BuiltInSource[]): string[] {
  const stray = builtIns.find(({ directory }) => !Object.hasOwn(AREAS, areaOf(directory)));
  if (stray) throw new Error(`The area of ${stray.directory} needs a title in AREAS.`);

  const areas = Object.entries(AREAS).flatMap(([area, title]) => {
    const items = builtIns
      .filter(({ directory }) => areaOf(directory) === area)
      .flatMap(({ manifest }) => manifest.commands ?? [])
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .map(commandItem);
    return [`### ${title}`, items.join("\n")];
  });
  return ["## Commands", "`chant <command> --help` describes each one's options, with examples.", ...areas];
}

function checkItem({ id, name, severity, fixed, description }: CheckManifest): string {
  const marks = [...(severity === "error" ? [] : [severity]), ...(fixed ? ["fixed"] : [])];
  const label = marks.length > 0 ? `${code(name)} (${marks.join(", ")})` : code(name);
  return `- **${id}** ${label}: ${escaped(description)}`;
}

function checkBlocks(manifests: readonly Manifest[]): string[] {
  const items = manifests.flatMap(({ checks = [] }) => checks.map(checkItem));
  return [
    "## Checks",
    "`chant workspace check` runs these, and `chant explain <id>` says how to mend a finding. " +
      "Each is an error unless it is marked as a warning or info. " +
      "A fixed one can't be [given another severity, or suppressed](checks.md#severities-and-suppressions).",
    items.sort().join("\n"),
  ];
}

function numberedRules({ id, codes = {} }: Manifest): string[] {
  const items = Object.entries(codes)
    .filter(([name]) => NUMBERED.test(name))
    .map(([name, { description }]) => `- ${code(name)}: ${escaped(description)}`);
  return items.length > 0 ? [`### ${id.replace("lexicon-", "")}`, items.sort().join("\n")] : [];
}

function ruleBlocks(manifests: readonly Manifest[]): string[] {
  return [
    "## Lint and lexicon rules",
    "A project can [set the severity](output-checks.md#severities-and-waivers) of each. These are the numbered ones. " +
      "Other rules and errors have names, such as `property-unknown`, and `chant explain <code>` describes any of them. " +
      "`chant completion candidates -- explain ''` lists every code.",
    ...manifests.flatMap(numberedRules),
  ];
}

function offerBlocks(manifests: readonly Manifest[]): string[] {
  return [
    "## What plugins offer each other",
    "Their tokens and types are in `chant-host/contracts/<plugin>`.",
    "### Services",
    list(manifests.map(({ id, provides = [] }) => [id, provides])),
    "### Hooks, extension points and events",
    list(manifests.map(({ id, owns = [] }) => [id, owns])),
  ];
}

export function referencePage(builtIns: readonly BuiltInSource[]): string {
  const manifests = builtIns.map(({ manifest }) => manifest).sort((a, b) => (a.id < b.id ? -1 : 1));
  const blocks = [
    "# Reference",
    "`npm run docs` writes this page from the plugins' manifests.",
    ...commandBlocks(builtIns),
    ...checkBlocks(manifests),
    ...ruleBlocks(manifests),
    ...pluginBlocks(manifests),
    ...offerBlocks(manifests),
  ];
  return `${blocks.join("\n\n")}\n`;
}
