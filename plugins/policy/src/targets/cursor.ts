import { yamlDocument } from "@chant-host/lib/lexicon/yaml";
import type { Artifact, Output, TargetPolicy } from "../../contract.ts";
import { launchOf } from "../content/secret-references.ts";
import { markdownFile, mcpSettings, settingsFor, sharedSkill } from "./shared.ts";

/** Cursor reads `globs` as bare text, which is not valid YAML, and would take quotes for part of a glob. */
function ruleFrontmatter(rule: Artifact): string {
  const globs = rule.globs.length > 0 ? `globs: ${rule.globs.join(",")}\n` : "";
  return (
    yamlDocument({ description: rule.description }) +
    globs +
    yamlDocument({ alwaysApply: false, ...settingsFor("cursor", rule) })
  );
}

function filesOf(artifact: Artifact): Output[] {
  const { type, name, description, readonly } = artifact;
  if (type === "rule")
    return [markdownFile(`.cursor/rules/${name}.mdc`, artifact, ruleFrontmatter(artifact))];
  if (type !== "agent") return sharedSkill(artifact);
  return [
    markdownFile(`.cursor/agents/${name}.md`, artifact, {
      name,
      description,
      readonly,
      ...settingsFor("cursor", artifact),
    }),
  ];
}

export default function cursor({ artifacts, servers }: TargetPolicy): Output[] {
  const entries = servers.map((server) => ({
    key: ["mcpServers", server.id],
    value: launchOf(server, (name) => `\${env:${name}}`),
  }));
  return [...artifacts.flatMap(filesOf), ...mcpSettings(".cursor/mcp.json", entries)];
}
