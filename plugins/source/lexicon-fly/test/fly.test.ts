import { expect, test } from "@jest/globals";
import { createTestWorkspace } from "chant-host/testing";
import { createProject, sourcesOf } from "../../../../test/support/builds.ts";
import { builtBothWays } from "../../../../test/support/composites.ts";
import { deployProps, STEP_MAKERS } from "../src/steps.ts";

const { build, problems } = sourcesOf("fly", "App, Fly, Machine, Volume");
const MARK = { "managed-by": "chant" };

test("each resource is a request, and goes to the only app", async () => {
  const source = `
    export const shop = new lexicon.App({ name: "my-shop", org_slug: "acme", enable_subdomains: true });
    export const disk = new lexicon.Volume({ name: "data", size_gb: 1 });
    export const web = new lexicon.Machine({ skip_launch: true, config: new lexicon.MachineConfig({
      guest: new lexicon.MachineGuest({ cpu_kind: "shared", cpus: 1, memory_mb: 256 }),
      mounts: [new lexicon.MachineMount({ volume: disk, name: disk.name, path: "/data" })],
      metadata: { "managed-by": "me", role: "web" },
    }) });`;
  const { output } = await builtBothWays("fly", source, {
    config: { ownership: { stack: "s", env: "prod" } },
  });
  expect(JSON.parse(output)).toEqual({
    shop: {
      endpoint: "/v1/apps",
      method: "POST",
      body: { app_name: "my-shop", org_slug: "acme", enable_subdomains: true },
    },
    disk: { endpoint: "/v1/apps/my-shop/volumes", method: "POST", body: { name: "data", size_gb: 1 } },
    web: {
      endpoint: "/v1/apps/my-shop/machines",
      method: "POST",
      body: {
        skip_launch: true,
        config: {
          guest: { cpu_kind: "shared", cpus: 1, memory_mb: 256 },
          mounts: [{ volume: "disk", name: "data", path: "/data" }],
          metadata: { ...MARK, "chant-stack": "s", "chant-env": "prod", role: "web" },
        },
      },
    },
  });
});

test("app may be an App or a name, and is never in the body", async () => {
  const { output } = await build(`export const one = new App({}), two = new App({ name: "second" });
    export const a = new Machine({ app: one }), b = new Machine({ app: two }), c = new Volume({ app: "other" });`);
  const { a, b, c } = JSON.parse(output);
  expect([a, b, c].map(({ endpoint }) => endpoint.slice("/v1/apps/".length))).toEqual([
    "one/machines",
    "second/machines",
    "other/volumes",
  ]);
  expect([a.body, c.body]).toEqual([{ config: { metadata: MARK } }, {}]);
});

test.each([
  [{ FLY_REGION: "", FLY_ORG: "", FLY_ORG_SLUG: "", FLY_APP_NAME: "" }, ["iad", "personal", "app"]],
  [{ FLY_REGION: "ams", FLY_ORG: "", FLY_ORG_SLUG: "b", FLY_APP_NAME: "c" }, ["ams", "b", "c"]],
  [{ FLY_REGION: "ams", FLY_ORG: "a", FLY_ORG_SLUG: "b", FLY_APP_NAME: "c" }, ["ams", "a", "c"]],
])("with %j, Fly's members are %j", async (env, [region, org, name]) => {
  const project = createProject({
    "main.ts": `import { App, Fly, Volume } from "chant-host/fly";
      export const home = new App({ name: Fly.AppName, org_slug: Fly.OrgSlug });
      export const data = new Volume({ region: Fly.Region });`,
  });
  const { stdout } = await project.chant("build --strict", { env });
  expect(JSON.parse(stdout)).toMatchObject({
    home: { body: { app_name: name, org_slug: org } },
    data: { endpoint: `/v1/apps/${name}/volumes`, body: { region } },
  });
});

test.each([
  ["a = new Machine({})", /^property-missing 2:.*the build has none/],
  ["a = new App({}), b = new App({}), c = new Volume({})", /^property-missing 2:.*the build has several/],
  ['a = new Volume({ app: "x" }), b = new Machine({ app: a })', /this is no app/],
  ['a = new App({ name: "x" }), b = new App({ name: "x" })', /^name-invalid/],
  ['a = new Machine({ app: "x", config: { guest: { memory: 1 } } })', /^property-unknown/],
  ['a = new Machine({ app: "x", config: { restart: { policy: "never" } } })', /"never" is not allowed/],
])("%s is refused", async (source, expected) => {
  expect(await problems(`export const ${source};`)).toEqual([expect.stringMatching(expected)]);
});

test("Fly.Region has no text while sources fold", async () => {
  const source = 'export const a = new Volume({ app: "x", name: `data_${Fly.Region}` });';
  await expect(build(source)).rejects.toMatchObject({ code: "deploy-time-value" });
});

test.each([
  ["longInfra", "spritesUp flapsUp spriteCreate spriteExec spriteCheckpoint spriteRestore"],
  ["fastIdempotent", "spritesDown flapsDown spriteDestroy spriteReadFile spriteWriteFile"],
  ["fastIdempotent", "spriteApplyNetworkPolicy spriteTaskCreate spriteTaskRelease"],
])("%s is the profile of %s", (profile, names) => {
  for (const fn of names.split(" ")) {
    expect(STEP_MAKERS[fn]()).toEqual({ kind: "activity", fn, profile });
    expect(STEP_MAKERS[fn]({ id: "box", profile: "k8sWait" })).toEqual({
      kind: "activity",
      fn,
      args: { id: "box" },
      profile: "k8sWait",
    });
  }
});

test("flyDeploy verifies only an app that it is given", () => {
  const phases = (options) =>
    Object.fromEntries(deployProps(options).phases.map(({ name, steps }) => [name, steps[0]]));
  expect(deployProps()).toMatchObject({ name: "fly", taskQueue: "local-fly" });
  expect(Object.keys(phases())).toEqual(["Emulator", "Build", "Apply", "Teardown"]);
  expect(phases({ app: "shop", prune: true })).toMatchObject({
    Emulator: { fn: "flapsUp" },
    Build: { fn: "chantBuild", args: { path: ".", script: "build:fly" } },
    Apply: { fn: "flyApply", profile: "longInfra", args: { planPath: "dist/fly.json", prune: true } },
    Verify: { fn: "httpCheck", args: { url: "http://localhost:4280/v1/apps/shop/machines", retries: 15 } },
    Teardown: { fn: "flapsDown" },
  });
  expect(() => deployProps({ ap: "shop" })).toThrow('no option "ap"');
});

test("a project of only Ops builds, with the steps of both plugins", async () => {
  const project = createProject(
    {
      "deploy.op.ts":
        'import { flyDeploy } from "chant-host/fly"; export default flyDeploy({ app: "shop" });',
      "task.op.ts": `import { Op, phase } from "@intentius/chant/op";
        import { flyApplyStep, spriteApplyServices, spriteCreate } from "@intentius/chant-lexicon-fly";
        const steps = [spriteCreate({ name: "a" }), spriteApplyServices({ box: true }), flyApplyStep("fly.json")];
        export default Op({ name: "task", phases: [phase("All", steps)] });`,
    },
    { lexicons: ["fly"] },
  );
  expect((await project.host.run("build", { strict: true })).data).toMatchObject({
    lexicons: [],
    warnings: [],
  });
});

const mounting = (name, props, volume = "disk") =>
  `export const ${name} = new Machine({ ${props}, config: { mounts: [{ volume: ${volume}, path: "/d" }] } });`;

test.each([
  [mounting("a", 'app: "blog"'), "belongs to the app shop, not blog"],
  [mounting("a", 'app: shop, region: "ams"'), "in the region iad, not ams"],
  [mounting("a", "app: shop", "shop"), '"shop" is no volume'],
  [mounting("a", "app: shop") + mounting("b", "app: shop"), '"a" mounts "disk" already'],
])("a machine mounts only a volume that it can have: %#", async (machines, message) => {
  const found = await problems(`export const shop = new App({});
    export const disk = new Volume({ app: shop, region: "iad" });
    ${machines}`);
  expect(found).toEqual([expect.stringMatching(/^reference-invalid 4:\d+ .\.config.mounts\[0\].volume/)]);
  expect(found[0]).toContain(message);
});

test("an Op with a step that nothing runs is refused before any step starts", async () => {
  const files = {
    "ship.op.ts": `import { Op, phase, shell } from "@intentius/chant/op";
      import { flyApplyStep } from "@intentius/chant-lexicon-fly";
      const phases = [phase("First", [shell("exit 1")]), phase("Apply", [flyApplyStep("fly.json")])];
      export default Op({ name: "ship", overview: "Ships", phases });`,
  };
  const { host } = createTestWorkspace({ declaration: null, git: true, files });
  await expect(host.run("run", { op: "ship" })).rejects.toMatchObject({
    code: "op-invalid",
    message: expect.stringContaining('no enabled plugin runs "flyApply"'),
  });
});

test("a declared name is plain text", async () => {
  const { output } = await builtBothWays(
    "fly",
    `export const app = new lexicon.App({ name: "shop" });
    export const web = new lexicon.Machine({ config: { image: "x", env: { URL: \`https://\${app.name}.fly.dev\` } } });`,
  );
  expect(JSON.parse(output).web.body.config.env).toEqual({ URL: "https://shop.fly.dev" });
});
