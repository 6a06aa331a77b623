import type { Workspace } from "../model/workspace.ts";
import { defineHook } from "../tokens.ts";
import type { FacetToken, Hook } from "../tokens.ts";

export interface DeclarationLoad {
  /** Every field has passed its schema. Rules of later plugins have not run yet. */
  readonly workspace: Workspace;
  /** Stops the read with `declaration-invalid`, located at a JSON Pointer. */
  reject(pointer: string, message: string, remedy: string): never;
  /** Keeps a derived value on the workspace. It is frozen with the rest. */
  enrich<Value>(facet: FacetToken<Value>, value: Value): void;
}

/**
 * Fires on every read of a declaration, for rules that a schema can't state. It also fires for an edit
 * that is not yet written, so judge the declaration alone and leave files to a check.
 */
export const declarationLoadHook: Hook<DeclarationLoad> = defineHook("host.declaration-load");
