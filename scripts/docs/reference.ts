import type { CodeManifest, Manifest } from "chant-host/plugin";
import { readJson } from "../bundle/project.ts";
import type { BuiltInSource } from "../bundle/project.ts";

function code(text: string): string {
  return `\`${text}\``;
}

/** Escapes what Markdown would take for a tag, outside code. */
function escaped(text: string): string {
  return text.replaceAll(/(`[^`]*`)|</g, (_match, quoted?: string) => quoted ?? "&lt;");
}

function cell(text: string): string {
  return escaped(text).replaceAll("|", "\\|");
}

function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => "---"), ...rows]
    .map((row) => `| ${row.map(cell).join(" | ")} |`)
    .join("\n");
}

function sorted(rows: string[][]): string[][] {
  return rows.sort(([a = ""], [b = ""]) => (a < b ? -1 : 1));
}

function dependantsOf(id: string, manifests: readonly Manifest[]): string[] {
  const direct = manifests.filter(({ needs }) => needs?.includes(id)).map((manifest) => manifest.id);
  return [...new Set([...direct, ...direct.flatMap((other) => dependantsOf(other, manifests))])].sort();
}

function pluginRows(manifests: readonly Manifest[]): string[][] {
  return manifests.map(({ id, description, fields = [] }) => {
    const names = fields.map(({ at }) =>
      code(at.replace("/members/*/", "member ").replace(/^\//, "").replaceAll("/", ".")),
    );
    return [code(id), description, names.join(", "), dependantsOf(id, manifests).map(code).join(", ")];
  });
}

function commandRows(manifests: readonly Manifest[]): string[][] {
  const extensions = manifests.flatMap((manifest) => manifest.extends ?? []);
  return manifests.flatMap(({ id, commands = [] }) =>
    commands.map((command) => {
      const positionals = (command.arguments ?? []).map(({ name, required }) =>
        required ? `<${name}>` : `[${name}]`,
      );
      const names = [command.name, ...(command.traits ?? [])];
      const parts = [command, ...extensions.filter((extension) => names.includes(extension.command))];
      const flags = parts.flatMap(({ options = [] }) =>
        options.map((option) => code(/--\S+/.exec(option.flags)?.[0] ?? "")),
      );
      return [
        code([command.name, ...positionals].join(" ")),
        command.summary,
        [...new Set(flags)].join(" "),
        id,
      ];
    }),
  );
}

function checkRows(manifests: readonly Manifest[]): string[][] {
  return manifests.flatMap(({ id: plugin, checks = [] }) =>
    checks.map(({ id, name, severity, fixed, description }) => {
      return [id, name, fixed ? `${severity}, fixed` : severity, description, plugin];
    }),
  );
}

/** Each error prints its own remedy, so only the meanings are here. */
function codeLists(manifests: readonly Manifest[]): string[] {
  const kernel = { id: "the kernel", codes: readJson<Record<string, CodeManifest>>("core/src/codes.json") };
  const owners = [kernel, ...manifests.toSorted((a, b) => (a.id < b.id ? -1 : 1))];
  return owners.flatMap(({ id, codes = {} }) => {
    const rows = sorted(Object.entries(codes).map(([name, { description }]) => [code(name), description]));
    const items = rows.map((row) => `- ${escaped(row.join(": "))}`);
    return items.length > 0 ? [`### Codes of ${id}`, items.join("\n")] : [];
  });
}

function tokenRows(manifests: readonly Manifest[]): string[][] {
  return manifests
    .filter(({ owns, provides }) => owns ?? provides)
    .map(({ id, owns = [], provides = [] }) => [
      code(id),
      provides.map(code).join(", "),
      owns.map(code).join(", "),
    ]);
}

export function referencePage(builtIns: readonly BuiltInSource[]): string {
  const manifests = builtIns.map(({ manifest }) => manifest);
  const blocks = [
    "# Reference",
    "`npm run docs` writes this page from the plugins' manifests. `chant <command> --help` and `chant explain <id or code>` say more.",
    "## Plugins",
    table(
      ["Plugin", "Job", "Declaration fields", "Switching it off also stops"],
      sorted(pluginRows(manifests)),
    ),
    "## Commands",
    "Every command also takes `--json`, `--timing` and `--events <file>`.",
    table(["Command", "Job", "Options", "Plugin"], sorted(commandRows(manifests))),
    "## Checks",
    table(["Id", "Name", "Default", "Meaning", "Plugin"], sorted(checkRows(manifests))),
    "## Error and reason codes",
    "An error comes with its remedy, which `chant explain <code>` also gives.",
    ...codeLists(manifests),
    "## What plugins offer each other",
    "Their tokens and types are in `chant-host/contracts/<plugin>`.",
    table(["Plugin", "Services", "Hooks, extension points and events"], sorted(tokenRows(manifests))),
  ];
  return `${blocks.join("\n\n")}\n`;
}
