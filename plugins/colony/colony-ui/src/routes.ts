import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { ColonyView } from "chant-host/contracts/colony";
import type { Drawings } from "chant-host/contracts/graph";
import { isChantError } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import { html } from "hono/html";
import { drawColony } from "../../shared/drawing.ts";
import { frame, hrefOf, SECTIONS } from "./frame.ts";
import type { Page } from "./frame.ts";
import { dashboard, registry, templates } from "./pages/colony.ts";
import { deadLetters, message, messages, trace } from "./pages/history.ts";

const PAGES = new Map<string, Page>([
  ["", dashboard],
  ["registry", registry],
  ["templates", templates],
  ["messages", messages],
  ["message", message],
  ["trace", trace],
  ["dead_letters", deadLetters],
]);

/** Only the graph has a script, and it brings a policy of its own. */
const POLICY = "default-src 'none'; style-src 'self'; form-action 'self'; frame-ancestors 'none'";

function respond(content: string, type: string, { status = 200, policy = POLICY } = {}): Response {
  const headers = {
    "content-type": `${type}; charset=utf-8`,
    "content-security-policy": policy,
    "cache-control": "no-store",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
  };
  return new Response(content, { status, headers });
}

async function notice(colony: ColonyView, status: number, text: string): Promise<Response> {
  const page = frame(colony, "", { title: "Nothing to show", body: html`<p>${text}</p>` });
  return respond(String(await page), "text/html", { status });
}

async function graph(
  drawings: Drawings | null,
  colony: ColonyView,
  scope: string | undefined,
): Promise<Response> {
  if (!drawings) return notice(colony, 404, "The graph plugin is off.");
  const drawing = drawColony(colony.name, colony.graph(scope));
  const nodes = drawing.nodes.map((node) => ({
    ...node,
    links: [{ label: "Its messages", href: hrefOf("messages", { to_path_prefix: node.id }) }],
  }));
  const links = SECTIONS.filter(([name]) => name !== "graph").map(([name, label]) => ({
    label,
    href: hrefOf(name),
  }));
  const page = await drawings.render({ ...drawing, nodes, links }, "html");
  return respond(page, "text/html", { policy: "frame-ancestors 'none'" });
}

export async function answer(
  { plugin, drawings }: { plugin: Plugin; drawings: Drawings | null },
  request: Request,
  colony: ColonyView,
): Promise<Response> {
  const url = new URL(request.url);
  const name = url.pathname.replace(/^\/ui\/?/, "").replace(/\/$/, "");
  // A form sends its empty fields too.
  const query = Object.fromEntries([...url.searchParams].filter(([, value]) => value !== ""));
  if (name === "style.css")
    return respond(await readFile(join(plugin.directory, "assets", name), "utf8"), "text/css");
  if (name === "graph") return graph(drawings, colony, query.scope);
  const page = PAGES.get(name);
  if (!page) return notice(colony, 404, "There is no such page.");
  try {
    return respond(String(await frame(colony, name, page(colony, query))), "text/html");
  } catch (error) {
    if (!isChantError(error, "invalid_query")) throw error;
    return notice(colony, 400, error.message);
  }
}
