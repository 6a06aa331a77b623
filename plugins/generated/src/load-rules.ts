import { itemsOf, rejectRepeats } from "@chant-host/lib/load-rules";
import type { Mention } from "@chant-host/lib/load-rules";
import { joinPath } from "@chant-host/lib/paths";
import type { DeclarationLoad } from "chant-host/plugin";
import { generatedField } from "../contract.ts";

export function applyLoadRules(load: DeclarationLoad): void {
  const paths = itemsOf(load.workspace, generatedField).map(({ value, member, pointer }): Mention => {
    const path = joinPath(member?.dir ?? ".", value.path);
    const owner = load.workspace.ownerOf(path);
    if (owner !== member) {
      load.reject(
        `${pointer}/path`,
        `${path} is inside member "${owner?.name}"`,
        "List the file under that member.",
      );
    }
    return [path, `${pointer}/path`];
  });
  rejectRepeats(load, "the generated file", paths);
}
