import { existsSync } from "node:fs";
import { join } from "node:path";
import { ChantError, isJsonObject } from "chant-host/plugin";
import type { JsonObject, Pin, PinnedPackage, Pins, Tree } from "chant-host/plugin";
import { HOST } from "../about.ts";
import { readJson } from "../json/parse.ts";
import { ancestorsOf } from "../tree/paths.ts";
import { WorkingTree } from "../tree/working-tree.ts";

/** The packages whose pin chooses the reader, with the version of each that this host stands for. */
export const READER_VERSIONS: ReadonlyMap<string, string> = new Map([
  ["chant-host", HOST.version],
  ["@intentius/chant", HOST.formatLevel],
]);

function pinOf(raw: JsonObject, index: number): Pin {
  const text = (key: string): string | null => (typeof raw[key] === "string" ? raw[key] : null);
  return Object.freeze({
    package: text("package"),
    version: text("version"),
    path: text("path"),
    integrity: text("integrity"),
    pointer: `/pins/${index}`,
    raw,
  });
}

/** The pins of a declaration that has not been validated yet. */
export function pinsIn(declaration: unknown): Pin[] {
  const pins = isJsonObject(declaration) && Array.isArray(declaration.pins) ? declaration.pins : [];
  return pins.map((raw, index) => pinOf(isJsonObject(raw) ? raw : {}, index));
}

/** The installed package, looking upwards as Node does. */
export function findPackage(root: string, name: string): Tree | null {
  for (const dir of ancestorsOf(root)) {
    const candidate = join(dir, "node_modules", name);
    if (existsSync(join(candidate, "package.json"))) return new WorkingTree(candidate);
  }
  return null;
}

async function readPackage(tree: Tree, label: string): Promise<PinnedPackage> {
  const document = await readJson(tree, "package.json", { code: "pin-invalid" }).catch(
    (error: ChantError) => {
      const { line, column } = error.location ?? { line: 1, column: 1 };
      const message = `${label}/package.json:${line}:${column}: ${error.message}`;
      throw new ChantError("pin-invalid", message, { remedy: error.remedy ?? undefined });
    },
  );
  if (isJsonObject(document?.value)) return { tree, packageJson: document.value };
  throw new ChantError("pin-invalid", `${label} has no package.json`, {
    remedy: "Pin a directory whose package.json exports its data.",
  });
}

/** Opens a package pin as it is installed, or a path pin in the given tree. */
export async function openPin(root: Tree, pin: Pin): Promise<PinnedPackage> {
  if (pin.path !== null) {
    if (pin.integrity !== null) {
      const { verifyIntegrity } = await import("./integrity.ts");
      await verifyIntegrity(root, pin.path, pin.integrity);
    }
    return readPackage(root.subtree(pin.path), pin.path);
  }
  const remedy = `Run \`npm install --save-dev --save-exact ${pin.package}@${pin.version ?? "latest"}\`, or change the pin.`;
  const tree = findPackage(root.root, String(pin.package));
  if (!tree)
    throw new ChantError(
      "pin-invalid",
      `${pin.package} is ${pin.version === null ? "" : "pinned but "}not installed`,
      { remedy },
    );
  const installed = await readPackage(tree, String(pin.package));
  if (pin.version === null || installed.packageJson.version === pin.version) return installed;
  const message = `${pin.package} is pinned at ${pin.version}, but ${installed.packageJson.version} is installed`;
  throw new ChantError("pin-invalid", message, { remedy });
}

export const pins: Pins = {
  open: (workspace, pin, options) => openPin(options?.tree ?? new WorkingTree(workspace.root), pin),
  integrity: async (tree, path, like) => (await import("./integrity.ts")).integrityOf(tree, path, like),
  selectsReader: (pin) => pin.package !== null && READER_VERSIONS.has(pin.package),
};
