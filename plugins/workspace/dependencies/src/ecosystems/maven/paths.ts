import { oncePer } from "chant-host/plugin-kit";
import type { Need } from "../../../contract.ts";
import { knownPartOf, pathsMentionedIn } from "../../files/mentions.ts";
import { descendantsOf } from "../../formats/xml.ts";
import type { XmlElement } from "../../formats/xml.ts";
import type { Pom } from "./pom.ts";

/** A module is only gathered, and the parent has its own edge. */
const NO_MENTION = /<(?:module|subproject|relativePath|url)>\s*$/;
const FROM_ROOT =
  /\$\{(?:maven\.multiModuleProjectDirectory|(?:session|project)\.rootDirectory)\}(\/[^\s$<*]+)/g;
const FROM_A_PROPERTY = /\$\{[^}]+\}[^\s,;"']*/g;
const FULL_PATH = /^\/[^$*]*/;
const FILE_NAME = /\.\w+$/;

/** The words that start with a property. A property for a directory only says where other paths start. */
const wordsIn = oncePer(({ root }: Pom) =>
  descendantsOf(root).flatMap((element) => {
    if (element.children.length > 1) return [];
    const isProperty = (element.parent as XmlElement).name === "properties";
    const written = [element.text, ...Object.values(element.attributes)].join(" ");
    const words = written.match(FROM_A_PROPERTY) ?? [];
    return words
      .filter((word) => !isProperty || FILE_NAME.test(word))
      .map((word) => ({ word, at: element.start }));
  }),
);

/** What a parent writes is filled with the properties of the project that inherits it. */
function builtFromProperties(pom: Pom): Need[] {
  return [...pom.lineage].flatMap((above) =>
    wordsIn(above).flatMap(({ word, at }) => {
      const filled = pom.fill(word);
      const path = FULL_PATH.exec(filled)?.[0];
      if (path === undefined) return [];
      const target = knownPartOf(path, filled.charAt(path.length));
      return [{ target, source: above.manifest, at, development: true }];
    }),
  );
}

/** The paths that a project spells out, upwards or by way of a property. */
export function pathsIn(pom: Pom): Need[] {
  const { manifest } = pom;
  const { text } = manifest;
  // Maven's root may lie above the highest parent.
  const fromRoot = [...text.matchAll(FROM_ROOT)].map(({ 1: target = "", index: at }) => ({
    target,
    at,
    development: true,
  }));
  const isMeant = ({ at }: Need): boolean =>
    !NO_MENTION.test(text.slice(text.lastIndexOf("<", Number(at)), Number(at)));
  return [...pathsMentionedIn(manifest).filter(isMeant), ...fromRoot, ...builtFromProperties(pom)];
}
