import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { ChantError, isJsonObject } from "chant-host/plugin";
import type { JsonObject } from "chant-host/plugin";
import { packageNameOf, realPathOf } from "chant-host/plugin-kit";
import type { ResolverFactory } from "oxc-resolver";
import { Checkout } from "../revision/checkout.ts";
import { installedFor } from "../revision/installed.ts";
import type { InstalledPackages } from "../revision/installed.ts";
import type { Files } from "./files.ts";

export interface PackageFile {
  readonly path: string;
  /** The package's own directory. */
  readonly dir: string;
  /** Whether it is read like a project's file. Other packages are only ever imported by Node. */
  readonly isSource: boolean;
}

const DEPENDS_ON_CHANT = /"(?:@intentius\/chant(?:-lexicon-[^"]+)?|chant-host)"\s*:/;

/** The parts of a package.json that decide where a specifier leads. */
function routesOf(text: string | undefined, specifier: string): string {
  let manifest: JsonObject;
  try {
    manifest = Object(JSON.parse(text ?? "{}")) as JsonObject;
  } catch {
    return "";
  }
  const isOwn = specifier.startsWith("#");
  const wanted = isOwn ? specifier : `.${specifier.slice(packageNameOf(specifier)?.length)}`;
  const routes = manifest[isOwn ? "imports" : "exports"] ?? manifest.main;
  if (!isJsonObject(routes)) return JSON.stringify([routes]);
  return JSON.stringify(Object.entries(routes).filter(([key]) => key === wanted || !/^[.#][^*]*$/.test(key)));
}

/** A package of the repository is found by the working tree's package.json, even for a revision. */
function requireSameRoutes(file: string, specifier: string, then: string | undefined, now: string): void {
  if (routesOf(then, specifier) === routesOf(now, specifier)) return;
  throw new ChantError(
    "import-unresolved",
    `"${specifier}" led to another file than it does in the working tree`,
    {
      location: { file, line: 1, column: 1 },
      remedy: "Build that revision in a checkout of its own, with its packages installed.",
    },
  );
}

/** Finds installed packages by `exports` or `main`, as Node does. */
export class Packages {
  readonly #files: Files;
  readonly #installed: InstalledPackages | null;
  #resolver: ResolverFactory | undefined;

  constructor(files: Files) {
    this.#files = files;
    this.#installed = files.tree instanceof Checkout ? installedFor(files.tree) : null;
  }

  async find(dir: string, specifier: string): Promise<PackageFile | null> {
    this.#resolver ??= new (await import("oxc-resolver")).ResolverFactory({
      conditionNames: ["import", "node"],
      extensions: [".ts", ".js", ".mjs", ".json"],
    });
    const found = this.#resolver.sync(this.#files.absolute(dir), specifier);
    const name = packageNameOf(specifier) ?? specifier;
    const installed = this.#files.treeOf(`${dir}/`).commit === null ? null : this.#installed;
    if (found.path === undefined) {
      // The revision may have had it, and a source may catch the failure.
      await installed?.requireSame(dir, name);
      return null;
    }
    const path = this.#files.normalise(".", found.path);
    // The resolver follows links to the file, and not to its manifest.
    const manifest = this.#files.normalise(".", realPathOf(found.packageJsonPath ?? found.path));
    const text = (await this.#files.read(manifest))?.text;
    if (found.packageJsonPath && this.#files.treeOf(manifest).commit !== null && !manifest.startsWith("../"))
      requireSameRoutes(manifest, specifier, text, readFileSync(found.packageJsonPath, "utf8"));
    if (this.#files.treeOf(path).commit === null) await installed?.requireSame(dir, name);
    else await installed?.requireLinked(dir, name, posix.dirname(manifest));

    // Node can neither read TypeScript nor find our API, so such packages come through us.
    const usesChant = DEPENDS_ON_CHANT.test(text ?? "");
    const isSource = /\.([cm]?ts|tsx|json)$/.test(path) || (usesChant && found.moduleType !== "commonjs");
    return { path, dir: posix.dirname(manifest), isSource };
  }
}
