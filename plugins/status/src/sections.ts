import type { JsonObject, Plugin } from "chant-host/plugin";
import { statusSectionPoint } from "../contract.ts";
import type { StatusContext, StatusSectionContent } from "../contract.ts";

/** Every section's defaults, and then the content of those that have any to give. */
export async function loadSections(plugin: Plugin, context: StatusContext): Promise<StatusSectionContent[]> {
  const { workspace, env, compareTo } = context;
  const contributions = plugin.contributions(statusSectionPoint, { workspace, input: { env, compareTo } });
  const sections = contributions.map(({ data }): StatusSectionContent => {
    const { document, summary, member, box } = data as Record<string, JsonObject | undefined>;
    return { document, summary, member: () => member, box: () => box };
  });
  for (const contribution of contributions) {
    if (contribution.applies) sections.push(await (await contribution.load())(context));
  }
  return sections;
}
