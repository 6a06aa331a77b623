import type { Json, Location } from "../model/json.ts";
import type { Tree } from "../model/tree.ts";
import { defineHook } from "../tokens.ts";
import type { Hook } from "../tokens.ts";

/** Whether one source file was reduced to data or has to run. */
export type FoldDecision =
  | { readonly file: string; readonly outcome: "folded" }
  | { readonly file: string; readonly outcome: "run"; readonly reason: string; readonly location: Location };

export interface FoldSession {
  /** The project being folded. */
  readonly tree: Tree;
  /** Lets sources call a pure function that they import from `module`. */
  addHelper(module: string, name: string, helper: (...args: Json[]) => Json): void;
  onDecision(listener: (decision: FoldDecision) => void): void;
}

/** Fires before a project is folded. A crash aborts the fold. */
export const foldHook: Hook<FoldSession> = defineHook("host.fold");
