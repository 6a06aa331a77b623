import { hash } from "node:crypto";
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { ChantError, messageOf } from "chant-host/plugin";
import type { Git, Plugin } from "chant-host/plugin";
import { pathFrom } from "chant-host/plugin-kit";

const STORE = "chant/outputs.v1";

/**
 * Notes of what a plugin last wrote to each output: a file named by a hash of the plugin and the path, which
 * holds the content's SHA-256. They are kept in `.git` where there is one, so that they last as long as the clone.
 */
export class Receipts {
  readonly #git: Git;
  readonly #writer: string;
  readonly #stateHome: string;

  constructor({ git, env }: Plugin, writer: string) {
    this.#git = git;
    this.#writer = writer;
    this.#stateHome = env.XDG_STATE_HOME || join(env.HOME || homedir(), ".local/state");
  }

  /** `edited` is an output that has changed since it was written. */
  compare(path: string, content: Buffer): "same" | "edited" | "unknown" {
    try {
      return readFileSync(this.#fileFor(path), "utf8") === hash("sha256", content) ? "same" : "edited";
    } catch {
      return "unknown";
    }
  }

  keep(path: string, content: Buffer): void {
    try {
      const file = this.#fileFor(path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, hash("sha256", content));
    } catch {
      // A missing or torn receipt only makes the guard stricter.
    }
  }

  /** Keeps content that is about to be replaced, under its hash and its file's name. */
  keepReplaced(path: string, content: Buffer): void {
    const file = join(
      dirname(this.#fileFor(path)),
      "replaced",
      `${hash("sha256", content).slice(0, 12)}-${basename(path)}`,
    );
    try {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content, { mode: 0o600 });
    } catch (error) {
      throw new ChantError("write-failed", `no copy of ${path} can be kept: ${messageOf(error)}`, {
        remedy: "Nothing was replaced. Delete that file, or make room for the copy.",
      });
    }
  }

  #fileFor(path: string): string {
    const root = this.#git.find(dirname(path))?.root ?? null;
    const isInClone = root !== null && statSync(join(root, ".git")).isDirectory();
    const name = hash("sha256", `${this.#writer}\0${isInClone ? pathFrom(root, path) : path}`);
    return join(isInClone ? join(root, ".git") : this.#stateHome, STORE, name);
  }
}
