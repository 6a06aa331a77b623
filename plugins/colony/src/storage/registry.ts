import type { Database, Secrets, SqlValue } from "../../contract.ts";
import { specOf } from "../format/edges.ts";
import type { Site } from "../format/site.ts";
import type { EdgeSpec } from "../format/types.ts";
import type { ColonyNode, Topology } from "../topology/topology.ts";
import { peek } from "./colony-database.ts";

export type RegisteredNode = Pick<ColonyNode, "path" | "id" | "type" | "active" | "dormantWith">;

export interface SavedGraph {
  readonly nodes: readonly RegisteredNode[];
  readonly edges: readonly EdgeSpec[];
}

function savedEdges(database: Database): { position: number; edge_json: string }[] {
  return database.all("SELECT position, edge_json FROM edges ORDER BY position");
}

/** Null before the first boot has committed. */
export function peekGraph({ layout, secrets }: Site): Promise<SavedGraph | null> {
  return peek(layout.database, (database) =>
    database.transaction(() => {
      const nodes = database
        .all<RegisteredNode>(
          "SELECT path, cell_id AS id, cell_type AS type, active, dormant_with AS dormantWith FROM registry",
        )
        .map((node) => ({ ...node, active: Boolean(node.active) }));
      const edges = savedEdges(database).map((row) => secrets.unseal<EdgeSpec>(row.edge_json));
      return nodes.length === 0 ? null : { nodes, edges };
    }),
  );
}

function rowOf({ path, id, type, active, dormantWith, config }: ColonyNode): SqlValue[] {
  const { template, template_version, instantiated_at, template_chain } = config.cell.provenance ?? {};
  const origin = [
    template,
    template_version,
    instantiated_at,
    template_chain && JSON.stringify(template_chain),
  ];
  return [path, id, type, Number(active), dormantWith, ...origin.map((value) => value ?? null)];
}

/** Writes only the rows that differ, so that a plain reboot changes no byte. */
export function saveNodes(database: Database, { nodes }: Topology): void {
  const saved = new Map(
    database.all("SELECT * FROM registry").map((row) => [String(row.path), Object.values(row)]),
  );
  for (const node of nodes.values()) {
    const row = rowOf(node);
    if (row.some((value, column) => value !== saved.get(node.path)?.[column]))
      database.run("INSERT OR REPLACE INTO registry VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row);
  }
  for (const path of saved.keys())
    if (!nodes.has(path)) database.run("DELETE FROM registry WHERE path = ?", [path]);
}

export function saveEdges(database: Database, { edges }: Topology, secrets: Secrets): void {
  const saved = savedEdges(database);
  for (const [position, edge] of edges.entries()) {
    const text = secrets.seal(specOf(edge));
    if (saved[position]?.edge_json !== text)
      database.run("INSERT OR REPLACE INTO edges VALUES (?, ?)", [position, text]);
  }
  database.run("DELETE FROM edges WHERE position >= ?", [edges.length]);
}
