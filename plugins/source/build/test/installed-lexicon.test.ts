import { expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";

const PACKAGE = "node_modules/@acme/flags";
const FILES = {
  [`${PACKAGE}/package.json`]: { name: "@acme/flags", version: "1.0.0", type: "module" },
  [`${PACKAGE}/chant-plugin.json`]: {
    id: "flags",
    description: "Feature flags",
    api: "^1.1.0",
    modules: ["./module.js"],
    entry: "./index.js",
    taps: [{ hook: "host.fold", when: { subjects: ["@intentius/chant-lexicon-flags"] } }],
    contributes: [{ point: "build.lexicon", name: "flags" }],
  },
  [`${PACKAGE}/module.js`]: `export default ({ createResource, Composite }) =>
    ({ exports: { Flag: createResource("Flags::Flag", "flags"), Composite } });`,
  [`${PACKAGE}/index.js`]: `import { lexiconPoint } from "chant-host/contracts/build";
    import { offerModule } from "chant-host/lexicon-kit";
    import { definePlugin, foldHook } from "chant-host/plugin";
    const serialise = ({ entities }) =>
      ({ document: Object.fromEntries(entities.map(({ name, node }) => [name, node.props.enabled])) });
    export default definePlugin((register) => {
      register.tap(foldHook, offerModule("./module.js"));
      register.contribute(lexiconPoint, "flags", { serialise, types: () => "" });
    });`,
  "src/main.ts": `import { Composite, Flag } from "chant-host/flags";
    const Pair = Composite(({ on }) => ({ light: new Flag({ enabled: on }), dark: new Flag({ enabled: !on }) }));
    export const theme = Pair({ on: true });`,
};

test.each(["--strict", "--no-fold --sandbox"])(
  "a package's lexicon may pass on Composite, under %s",
  async (flags) => {
    const hostConfig = { plugins: { "@acme/flags": true } };
    const { stdout } = await createTestWorkspace({ declaration: null, hostConfig, files: FILES }).chant(
      `build src ${flags}`,
    );
    expect(JSON.parse(stdout)).toEqual({ themeDark: false, themeLight: true });
  },
);
