import { inject } from "chant-host/plugin";
import type { CheckContext, Finding } from "chant-host/plugin";
import { describePossibleJoin } from "../../../shared/possible-joins.ts";
import { linksService } from "../../contract.ts";
import type { LinkRow, Links } from "../../contract.ts";

const services = { links: linksService };

async function findRows(
  links: Links,
  { workspace }: CheckContext,
  status: LinkRow["status"],
): Promise<Finding[]> {
  const rows = await links.rows(workspace);
  return rows
    .filter((row) => row.status === status)
    .map((row) => ({
      entry: workspace.member(row.consumer),
      pointer: row.status === "ambiguous" ? undefined : `${row.pointer}/output`,
      message: row.reason ?? status,
    }));
}

export const checkMissing = inject(services, ({ links }, context: CheckContext): Promise<Finding[]> => {
  return findRows(links, context, "missing");
});

export const checkUnresolved = inject(
  services,
  async ({ links }, context: CheckContext): Promise<Finding[]> => {
    const { workspace } = context;
    // A missing directory has a finding of its own.
    const possible = (await links.possibleJoins(workspace)).filter(
      ({ consumer }) => workspace.tree.typeOf(consumer.dir) !== null,
    );
    return [
      ...(await findRows(links, context, "unresolved")),
      ...possible.map((join) => ({ entry: join.consumer, message: describePossibleJoin(join) })),
    ];
  },
);

export const checkAmbiguousJoins = inject(
  services,
  ({ links }, context: CheckContext): Promise<Finding[]> => {
    return findRows(links, context, "ambiguous");
  },
);
