import { basename, dirname } from "node:path";
import { ChantError, isChantError, outputGuardHook } from "chant-host/plugin";
import type { FileChange, Outputs, Plugin, Repository, Workspace } from "chant-host/plugin";
import { pathFrom, realPathOf } from "chant-host/plugin-kit";
import { readGitFacts } from "./git-facts.ts";
import type { GitFacts } from "./git-facts.ts";
import { Receipts } from "./receipts.ts";
import { isSameKindOfDocument } from "./resemblance.ts";

type Output = Pick<FileChange, "path" | "before" | "after">;

/** Tools read these by name, so even a new one would change what they do. */
const RESERVED_DIRECTORY = /(?:^|\/)\.(?:git|chant)(?:\/|$)/i;
const RESERVED_FILES = [
  /^chant\.(?:config|workspace|host)\.(?:jsonc?|ya?ml|[cm]?[jt]s)$/i,
  /^(?:package|package-lock|npm-shrinkwrap|[jt]sconfig(?:\..+)?)\.json$/i,
  /^(?:pnpm-(?:lock|workspace)\.yaml|yarn\.lock)$/i,
];

/**
 * Decides whether a file that the user named as an output may be written. No list of sources and settings
 * can be complete, so an existing file stays unless something shows it to be an earlier output.
 */
export class OutputGuard {
  readonly #plugin: Plugin;
  readonly #outputs: Outputs;
  readonly #inputs: ReadonlySet<string>;
  readonly #receipts: Receipts;
  readonly #workspaces = new Map<string, Promise<Workspace | null>>();
  /** By real path, what only looks like an earlier output, or was edited since. It may be a person's, and git may not have it. */
  readonly #doubtful = new Map<string, Buffer>();
  readonly #gitFacts = new Map<Repository, GitFacts>();

  constructor(plugin: Plugin, writer: string, outputs: Outputs) {
    this.#plugin = plugin;
    this.#outputs = outputs;
    this.#inputs = new Set(outputs.inputs?.map((path) => realPathOf(path)));
    this.#receipts = new Receipts(plugin, writer);
  }

  /** For a file that the caller writes itself, `after` is null. */
  async judge({ path: given, before, after }: Output): Promise<void> {
    const path = realPathOf(given);
    const refusal = (reason: string, remedy = "Give the output another name."): ChantError => {
      const shown = pathFrom(this.#plugin.cwd, given);
      return new ChantError("usage-invalid", `the output can't be ${shown}: ${reason}`, { remedy });
    };
    if (this.#isReserved(given) || this.#isReserved(path))
      throw refusal("that is a config, git or trust file");
    if (this.#inputs.has(path)) throw refusal("that is an input");
    if (!before?.length) return;

    const objection = await this.#objectionTo({ path, before, after });
    if (objection) throw refusal(objection, "Give the output another name, or delete that file first.");
  }

  /** Call it once every output has passed, before any is written. */
  prepare(): void {
    for (const [path, content] of this.#doubtful) this.#receipts.keepReplaced(path, content);
  }

  remember({ path, after }: Output): void {
    if (after) this.#receipts.keep(realPathOf(path), after);
  }

  /** The directories above the checkout may have any name. */
  #isReserved(path: string): boolean {
    const { cwd, git } = this.#plugin;
    if (RESERVED_DIRECTORY.test(pathFrom(git.find(cwd)?.root ?? cwd, path))) return true;
    return RESERVED_FILES.some((name) => name.test(basename(path)));
  }

  async #objectionTo({ path, before, after }: Output & { before: Buffer }): Promise<string | null> {
    const receipt = this.#receipts.compare(path, before);
    if (receipt === "edited") this.#doubtful.set(path, before);
    if (receipt === "same" || this.#outputs.recognises?.(before)) return null;
    if (await this.#isDeclaredGenerated(path)) return null;
    if (!after || !isSameKindOfDocument(before, after))
      return "that file is no earlier output of this command";
    this.#doubtful.set(path, before);
    // A formatter may have been run on the last output.
    if (receipt === "edited") return null;

    // It is either an output that was made in another clone, or a person's own document of that kind.
    const facts = await this.#gitFactsFor(path);
    if (!facts || facts.uncommitted.has(path)) return "that file may be your own, and git can't give it back";
    const importer = facts.importers.get(path);
    return importer ? `${importer} imports that file` : null;
  }

  async #isDeclaredGenerated(file: string): Promise<boolean> {
    const workspace = await this.#workspaceAbove(file);
    if (!workspace) return false;
    const path = pathFrom(workspace.root, file);
    const answers = await this.#plugin.call(outputGuardHook, { workspace, path }, { workspace });
    for (const { answer } of answers) {
      if (typeof answer === "object") throw new ChantError(answer.code, answer.message, answer);
    }
    return answers.some(({ answer }) => answer === "generated");
  }

  /** A declaration that can't be read declares nothing. */
  async #workspaceAbove(file: string): Promise<Workspace | null> {
    const { workspaces } = this.#plugin;
    const place = (await workspaces.locate({ dir: dirname(file) })) ?? (await workspaces.locate());
    if (!place) return null;
    const loading = this.#workspaces.get(place.tree.root) ?? workspaces.load(place);
    this.#workspaces.set(place.tree.root, loading);
    return loading.catch((error: unknown) => {
      if (isChantError(error)) return null;
      throw error;
    });
  }

  async #gitFactsFor(file: string): Promise<GitFacts | null> {
    const repository = this.#plugin.git.find(dirname(file));
    if (!repository) return null;
    const facts = this.#gitFacts.get(repository) ?? (await readGitFacts(repository));
    this.#gitFacts.set(repository, facts);
    return facts;
  }
}
