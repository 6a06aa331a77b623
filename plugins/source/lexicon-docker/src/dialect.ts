import { nodeOf } from "chant-host/contracts/fold";
import type { ValueNode } from "chant-host/contracts/fold";
import { foreignValue, optionsOf, structureWanted, unexported } from "chant-host/lexicon-kit";
import type { Dialect, Renderer } from "chant-host/lexicon-kit";
import { DOCKERFILE, dockerfileName, keyOf, LEXICON } from "./classes.ts";

export type DockerRenderer = Renderer<ValueNode>;

export const DOCKER_DIALECT: Dialect<ValueNode> = {
  nodeOf,
  nulls: "drop",
  coerces: "never",
  resolve(node, shape, renderer) {
    if (node.kind === "intrinsic" && node.lexicon === LEXICON) {
      // Compose converts the text, so a variable may stand for any single value.
      const isSingle = optionsOf(shape).some((option) => structureWanted(option) === "a single value");
      return renderer.render(node.args[0], isSingle ? "any" : shape);
    }
    if (node.kind !== "resource") return renderer.complain(foreignValue(node.kind, LEXICON));
    if (!node.type.startsWith("Docker::")) return renderer.complain(foreignValue(node.type, LEXICON));
    if (node.name === null) return renderer.complain(unexported(node.type));
    return renderer.render(
      node.type === DOCKERFILE ? dockerfileName(node.name) : keyOf(node, node.name),
      shape,
    );
  },
};
