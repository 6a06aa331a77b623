/** A copy starts with git's own objects. What a checkout would hold instead is put in when a source turns to it. */
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ChantError, isChantError } from "chant-host/plugin";
import { isWithin, joinPath, leadsOutside, pathFrom, realPathOf } from "chant-host/plugin-kit";
import { INCOMPLETE, strayLink } from "../revision/checkout.ts";
import type { Checkout } from "../revision/checkout.ts";
import { requiredFile } from "./accesses.ts";
import type { ProgramBuilder } from "./program.ts";
import type { Access, Reach } from "./protocol.ts";
import type { RevisionCopy } from "./revision-copy.ts";

export class Supplier {
  readonly #checkout: Checkout;
  readonly #copy: RevisionCopy;
  readonly #program: ProgramBuilder;
  readonly #root: string;
  readonly #supplied: string[] = [];
  readonly #shown = new Set<string>();
  #changes = 0;

  constructor(checkout: Checkout, copy: RevisionCopy, program: ProgramBuilder) {
    this.#checkout = checkout;
    this.#copy = copy;
    this.#program = program;
    this.#root = copy.pathOf(checkout.root);
  }

  /** This spares a further run for each of the passed files. */
  async prepare(): Promise<void> {
    for (const path of this.#checkout.passed) await this.#list(path, true);
  }

  isNeededFor(accesses: readonly Access[]): boolean {
    return accesses.some((access) => "path" in access && isWithin(access.path, this.#root));
  }

  /** Says whether the copy has changed, so that the sources must run again. Fails where a file can't be had. */
  async supply(accesses: readonly Access[]): Promise<boolean> {
    const before = this.#changes;
    for (const access of accesses) {
      try {
        await this.#reach(access);
      } catch (error) {
        // With the files that it has just been given, the source may not come this way.
        if (this.#changes === before) throw await this.#placed(error, access);
      }
    }
    return this.#changes > before;
  }

  async #placed(error: unknown, { stack }: Access): Promise<unknown> {
    const location = await this.#program.locateFrame(this.#copy.restorePaths(stack));
    if (!location || !isChantError(error, INCOMPLETE)) return error;
    return new ChantError(error.code, error.message, { location, remedy: error.remedy ?? undefined });
  }

  async #reach(reach: Reach): Promise<void> {
    if (reach.kind === "act") return;
    if (reach.kind === "require") {
      const file = requiredFile(reach.request, this.#copy.restorePaths(reach.from));
      return file === null ? undefined : this.#reach({ kind: "read", path: this.#copy.pathOf(file) });
    }
    const path = pathFrom(this.#root, realPathOf(reach.path));
    if (leadsOutside(path)) return;
    await (reach.kind === "list" ? this.#list(path, reach.recursive) : this.#read(path));
  }

  #isInCopy(path: string): boolean {
    return existsSync(join(this.#root, path));
  }

  #isSettled(path: string): boolean {
    const isInstalled =
      `/${path}/`.includes("/node_modules/") && this.#isInCopy(path) && !this.#shown.has(path);
    return isInstalled || this.#supplied.some((supplied) => isWithin(path, supplied));
  }

  /** Tools walk through git's own directory, or find the root by it. It has the same names for any revision. */
  #isOfGit(path: string): boolean {
    const checkout = this.#checkout;
    const isLent = checkout.passed.some((passed) => isWithin(path, passed));
    return !isLent && /(?:^|\/)\.git(?:\/|$)/.test(path) && checkout.typeOf(path) === "directory";
  }

  async #read(path: string): Promise<void> {
    if (this.#isOfGit(path)) return this.#showName(path, true);
    const substitute = this.#isSettled(path) ? null : await this.#checkout.substituteFor(path);
    if (substitute === null) return;
    this.#copy.replace(join(this.#root, path), substitute);
    this.#supplied.push(path);
    this.#changes += 1;
  }

  /** An ignored file stays through a checkout, so a listing has its name. Reading it still fails. */
  #showName(path: string, isDirectory: boolean): void {
    if (this.#isInCopy(path)) return;
    if (isDirectory) mkdirSync(join(this.#root, path), { recursive: true });
    else writeFileSync(join(this.#root, path), "", { flag: "wx" });
    this.#shown.add(path);
    this.#changes += 1;
  }

  async #list(dir: string, isRecursive: boolean): Promise<void> {
    await this.#read(dir);
    if (this.#isSettled(dir)) return;
    const isNameEnough = !isRecursive && this.#isInCopy(dir);
    for (const { name, type } of this.#checkout.list(dir)) {
      const path = joinPath(dir, name);
      if (isNameEnough && type !== "symlink" && this.#checkout.isNeverKept(path))
        this.#showName(path, type === "directory");
      if (!this.#isInCopy(path) || (isRecursive && this.#shown.has(path))) await this.#read(path);
      if (!this.#isInCopy(path)) throw strayLink(path);
      if (isRecursive && type === "directory") await this.#list(path, true);
    }
  }
}
