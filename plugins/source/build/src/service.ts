import type { Fold } from "chant-host/contracts/fold";
import type { JsonObject, Plugin } from "chant-host/plugin";
import type { Builds } from "../contract.ts";
import { projectLexicons } from "./editor/project-lexicons.ts";
import { isOwnSkill, skillFiles } from "./editor/skills.ts";
import { whyConfigRuns } from "./project/evaluate.ts";
import { inputFor, installedLexicons, loadLexicons, writtenLexicons } from "./project/lexicons.ts";

export default function createBuilds({ plugin, fold }: { plugin: Plugin; fold: Fold }): Builds {
  const isInstalled = (name: string): boolean => installedLexicons(plugin).includes(name);
  return {
    inspect: async (...args) => (await import("./project/inspect.ts")).inspect(plugin, fold, ...args),

    async describe(entities) {
      const names = writtenLexicons(entities.map(({ node }) => node.lexicon)).filter(isInstalled);
      const shared = { entities, ownership: null, report: () => undefined };
      const meta: JsonObject = {};
      for (const [name, lexicon] of await loadLexicons(plugin, names)) {
        if (lexicon.describe) Object.assign(meta, await lexicon.describe(inputFor(plugin, name, shared)));
      }
      return meta;
    },

    async skills(tree, dir) {
      const config = await fold.config(tree, dir, { run: "never" });
      if (!config.settings.lexicons && (await whyConfigRuns(fold, tree, config))) return null;
      const names = await projectLexicons(fold, tree, config);
      return names.every(isInstalled) ? skillFiles(await loadLexicons(plugin, names)) : null;
    },

    isOwnSkill,
  };
}
