import type { Need, Package, PackageManifest, Reading } from "chant-host/contracts/dependencies";
import { isChantError, withPlugin } from "chant-host/plugin";
import type { ChantError, Plugin } from "chant-host/plugin";
import { unreadable } from "./blocks.ts";
import type { Block } from "./blocks.ts";

/** Parsing is the costly part, and few files call a module. */
const MAY_CALL = /(?:^|[^.\w])module(?:\s*["/]|[ \t]+\w+\s*\{)/;
const LOCAL = /^"(\.\.?[/\\][^"$]*)"$/;
/** A registry's address or a URL, whatever is filled into the rest of it. */
const REMOTE = /^"[^.$]/;
/** Up to any part that is filled in. It may lie in a module inside this one. */
const OWN_FILE = /(?:\$\{path\.module\}\/|\b(?:template)?file\w*\(\s*")(\w(?:[^"$\\]*(?=\\?")|[^"$\\]*\/))/g;
const TESTED_MODULE = /\bsource\s*=\s*"(\.[^"]*)"/g;

function describe({ text }: PackageManifest, blocks: readonly Block[]): Package {
  const needsPaths: Need[] = [];
  const doubts: ChantError[] = [];
  for (const { labels, attributes, location } of blocks.filter(({ type }) => type === "module")) {
    const source = attributes.find(({ name }) => name === "source")?.source;
    const path = LOCAL.exec(source ?? "")?.[1];
    if (path !== undefined)
      needsPaths.push({ target: path.replaceAll(/\\+/g, "/"), at: ["module", ...labels, "source"] });
    else if (source !== undefined && !REMOTE.test(source))
      doubts.push(unreadable("this module's source is computed", location));
  }
  const inputs = [...text.matchAll(OWN_FILE)].map(({ 1: target = "", index: at }) => ({ target, at }));
  return { name: null, needsNames: [], needsPaths, inputs, doubts: doubts.length === 0 ? undefined : doubts };
}

/** A test file is its module's, and its paths start there, even if it stands in `tests`. */
function describeTest({ path, text }: PackageManifest): Package {
  const dir = /(?:^|\/)tests\/[^/]+$/.test(path) ? ".." : ".";
  const needsPaths = [...text.matchAll(TESTED_MODULE)].map(({ 1: source, index: at }) => {
    return { target: `${dir}/${source}`, at, development: true, testOnly: true };
  });
  return { name: null, dir, needsNames: [], needsPaths, mentions: [] };
}

/** A module is a directory, and needs the local modules that it calls. */
async function readModules(plugin: Plugin, manifests: readonly PackageManifest[]): Promise<Reading[]> {
  const calling = new Set(manifests.filter(({ text }) => MAY_CALL.test(text)));
  const syntax = calling.size > 0 ? await import("./syntax/parser.ts") : null;
  const parse = await syntax?.parserOf(plugin);
  return manifests.map((manifest) => {
    if (manifest.path.endsWith(".tftest.hcl")) return describeTest(manifest);
    try {
      return describe(manifest, parse && calling.has(manifest) ? parse(manifest.path, manifest.text) : []);
    } catch (error) {
      if (isChantError(error)) return error;
      throw error;
    }
  });
}

export default withPlugin(readModules);
