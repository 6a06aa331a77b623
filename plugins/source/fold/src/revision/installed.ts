/** A revision's sources get the packages that are installed now. That is right only if the revision asks for the same. */
import { posix } from "node:path";
import { ChantError } from "chant-host/plugin";
import type { JsonObject, Tree } from "chant-host/plugin";
import {
  leadsOutside,
  objectIn,
  oncePer,
  packageNameOf,
  pathFrom,
  realPathOf,
  selfAndAncestors,
  textIn,
} from "chant-host/plugin-kit";
import { INCOMPLETE } from "./checkout.ts";
import type { Checkout } from "./checkout.ts";
import { DEPENDENCY_FIELDS, MANIFEST, manifestIn, packageChangesIn } from "./package-changes.ts";
import type { PackageChange } from "./package-changes.ts";

const HOLDS_PACKAGES = /(?:^|\/)node_modules(?:\/@[^/]+)?$/;
const LINKED = /^(?:workspace|link|portal|file):|^\*$/;
const COPIED_DIRECTORY = /^file:(?!.*\.(?:tgz|tar|gz)$)/;

function specifierOf(manifest: JsonObject, name: string): string | undefined {
  const fields = [...DEPENDENCY_FIELDS, "devDependencies"];
  return fields.map((field) => textIn(objectIn(manifest, field), name)).find(Boolean) ?? undefined;
}

export class InstalledPackages {
  readonly #checkout: Checkout;
  readonly #disk: Tree;
  readonly #changes = new Map<string, PackageChange[]>();
  readonly #verified = new Set<string>();

  constructor(checkout: Checkout) {
    this.#checkout = checkout;
    this.#disk = checkout.disk;
  }

  /** Fails if the revision would install another `name` for the sources in `dir`, or another of what that depends on. */
  async requireSame(dir: string, name: string): Promise<void> {
    const key = `${dir}\0${name}`;
    if (this.#verified.has(key)) return;
    for (const place of selfAndAncestors(dir)) {
      const asked = specifierOf(await manifestIn(this.#checkout, place), name);
      if (COPIED_DIRECTORY.test(asked ?? "")) this.#refuse(posix.join(place, MANIFEST), name);

      const changes = this.#changes.get(place) ?? (await packageChangesIn(this.#checkout, place));
      this.#changes.set(place, changes);
      const used = changes.length > 0 ? await this.#namesUsedBy(dir, name) : [];
      for (const change of changes) {
        const changed = used.find((other) => change.concerns(other));
        if (changed !== undefined) this.#refuse(change.file, changed);
      }
    }
    this.#verified.add(key);
  }

  /** Fails unless the revision, too, would link `name` to the repository's package in `own`. */
  async requireLinked(dir: string, name: string, own: string): Promise<void> {
    const version = textIn(await manifestIn(this.#checkout, own), "version");
    for (const place of selfAndAncestors(dir)) {
      const then = specifierOf(await manifestIn(this.#checkout, place), name);
      const now = specifierOf(await manifestIn(this.#disk, place), name);
      if (then === undefined || then === now || LINKED.test(then)) continue;
      const isRelease = version && then.includes(version) && !LINKED.test(now ?? "");
      if (!isRelease) this.#refuse(posix.join(place, MANIFEST), name);
    }
  }

  /** As `requireSame`, for the package that holds a path, if one does. */
  async requireSameAt(path: string): Promise<void> {
    const [dir = "", ...inner] = `./${path}`.split("/node_modules/");
    const name = packageNameOf(inner.at(-1) ?? "");
    if (name !== undefined && !leadsOutside(path)) await this.requireSame(posix.normalize(dir), name);
  }

  /** Which packages are there depends on too much to be worked out. */
  refuseListing(dir: string): void {
    if (!HOLDS_PACKAGES.test(dir) || this.#checkout.passed.includes(dir)) return;
    throw new ChantError(
      INCOMPLETE,
      `the sources list ${dir}, which may not hold what the revision installs`,
      {
        location: { file: dir, line: 1, column: 1 },
        remedy:
          "Leave it out of the listing. To give both sides what is installed, name it with --pass-file.",
      },
    );
  }

  #refuse(file: string, name: string): void {
    if (this.#checkout.passed.includes(file)) return;
    throw new ChantError(
      INCOMPLETE,
      `the sources use "${name}", and the installed one may not be what ${file} asks for`,
      {
        location: { file, line: 1, column: 1 },
        remedy: `Build that revision in a checkout of its own. To give both sides the installed one, name ${file} with --pass-file.`,
      },
    );
  }

  /** The package and all that it depends on, as they are installed. */
  async #namesUsedBy(dir: string, name: string): Promise<string[]> {
    const names = new Set([name]);
    const places = new Set(this.#placeOf(dir, name));
    for (const place of places) {
      const manifest = await manifestIn(this.#disk, place);
      for (const other of DEPENDENCY_FIELDS.flatMap((field) =>
        Object.keys(objectIn(manifest, field) ?? {}),
      )) {
        names.add(other);
        for (const found of this.#placeOf(place, other)) places.add(found);
      }
    }
    return [...names];
  }

  #placeOf(dir: string, name: string): string[] {
    const { root } = this.#disk;
    const candidates = [...selfAndAncestors(dir)].map((place) => posix.join(place, "node_modules", name));
    const found = candidates.find((candidate) => this.#disk.typeOf(candidate));
    return found === undefined ? [] : [pathFrom(root, realPathOf(posix.join(root, found)))];
  }
}

/** One for each revision, so that its lockfiles are compared once. */
export const installedFor: (checkout: Checkout) => InstalledPackages = oncePer(
  (checkout: Checkout) => new InstalledPackages(checkout),
);
