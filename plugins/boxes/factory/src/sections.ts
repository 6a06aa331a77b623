import type { GraphSectionContent } from "chant-host/contracts/graph";
import { listingService } from "chant-host/contracts/listing";
import type { StatusSectionContent } from "chant-host/contracts/status";
import { inject, optional } from "chant-host/plugin";
import type { Injected, Style, Workspace } from "chant-host/plugin";
import { table } from "chant-host/plugin-kit";
import type { ResolvedFactory } from "../contract.ts";
import { findFactory } from "./resolve.ts";

const services = { listings: optional(listingService) };

function builderTable({ builderFor }: ResolvedFactory, style: Style): string {
  const rows = Object.entries(builderFor).map(([name, byTier]) => {
    const builders = Object.entries(byTier).map(([tier, { agent }]) => `${tier}: ${agent}`);
    return [name, builders.join(", ") || "-"];
  });
  return table(style, ["FACTORY BUILDS", "BUILDERS"], rows);
}

export function statusSection(workspace: Workspace): StatusSectionContent {
  const found = findFactory(workspace);
  if (!found) return {};
  return {
    box: (member) => (member === found.member ? { factory: found.factory } : undefined),
    text: (style) => builderTable(found.factory, style),
  };
}

/** This replaces the `box` that the listing plugin gave the member, so it repeats the listing. */
async function boxSection(
  { listings }: Injected<typeof services>,
  { workspace }: { readonly workspace: Workspace },
): Promise<GraphSectionContent> {
  const found = findFactory(workspace);
  if (!found) return {};
  const listing = (await listings?.of(workspace, found.member)) ?? null;
  const box = { factory: found.factory, listing };
  return { member: (member) => (member === found.member ? { box } : undefined) };
}

export const graphSection = inject(services, boxSection);
