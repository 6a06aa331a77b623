import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { assertMatchesSchema, createTestWorkspace } from "chant-host/testing";
import { failureOf } from "../support/plugins.ts";
import { ROOT } from "../support/project.ts";

const member = (name, fields = {}) => ({ name, dir: name, kind: "design", ...fields });
const withBox = (box, rest = {}) => ({ members: [member("a", { box })], ...rest });
const twoBoxes = (box) => ({ members: [member("a", { box }), member("b", { box })] });
const hosts = [{ name: "local", ports: { from: 7100, to: 7139, perBox: 20 } }];
const service = (name, fields = {}) => ({ name, cmd: "run", ...fields });
const factory = (fields) => withBox({ factory: { builds: ["a"], builders: "a", ...fields } });
const diagram = (fields) => ({
  name: "d",
  title: "D",
  render: "d.svg",
  renderer: { tool: "d2", version: "1.0.0" },
  ...fields,
});
const generated = (...paths) => ({ generated: paths.map((path) => ({ path, generator: "make" })) });
const sessions = (...agents) => ({
  members: [member("a"), { name: "g", kind: "examples", glob: "g/*" }],
  agents,
});
const green = (fields) => ({
  ci: { green: { branch: "main", phases: { lint: ["lint"] }, require: ["lint"], ...fields } },
});

test.each([
  [{ members: [member("a", { links: [{ member: "b" }] })] }, 'lacks the field "output"'],
  [{ members: [member("a", { outputs: ["x", "x"] })] }, '"x" twice'],
  [{ members: [member("a", { fields: { a: { b: { c: 1 } } } })] }, "must be a string"],
  [{ members: [member("a", { suppress: [{ check: "WSP9", because: "b" }] })] }, "WSP and three digits"],
  [{ members: [member("a", { travel: "yes" })] }, "true or false"],
  [{ checks: { WSP009: "warn" } }, "must be one of"],
  [{ members: [member("a", generated("f", "f"))] }, "already given"],
  [{ members: [member("root", { dir: ".", ...generated("a/f") }), member("a")] }, 'inside member "a"'],
  [{ diagrams: [diagram()], members: [member("a", { diagrams: [diagram()] })] }, "already given"],
  [{ diagrams: [diagram({ render: null })] }, "names no render"],
  [{ diagrams: [diagram({ renderer: { tool: "mermaid", version: "11.0.0" } })] }, "names no source"],
  [{ hosts: [...hosts, ...hosts] }, "already given"],
  [withBox({ capabilities: [{ name: "a" }, { name: "a" }] }), "already given"],
  [withBox({ host: "far", slot: 0 }, { hosts }), 'no host "far"'],
  [withBox({ host: "local" }, { hosts }), "slot"],
  [withBox({ cookies: ["c"] }), "host"],
  [withBox({ host: "local", slot: 2 }, { hosts }), "ends at port 7159"],
  [withBox({ host: "local", slot: 1, ports: { app: 20 } }, { hosts }), "offset 20"],
  [withBox({ listing: { title: "a\nb" } }), "one line"],
  [withBox({ listing: { title: "🌿".repeat(61) } }), "at most 60"],
  [withBox({ services: [service("a"), service("a")] }), "already given"],
  [withBox({ services: [service("a", { needs: ["b"] })] }), 'no service "b"'],
  [withBox({ services: [service("a", { needs: ["b"] }), service("b", { needs: ["a"] })] }), "cycle"],
  [withBox({ services: [service("a", { httpPort: 1 }), service("b", { httpPort: 2 })] }), "httpPort"],
  [withBox({ publisher: "  " }), "command line"],
  [withBox({ ship: { op: "release", bookkeeping: ["a/../b"] } }), ".. segment"],
  [twoBoxes({ factory: { builds: ["a"] } }), "already has the factory"],
  [twoBoxes({ replicate: {} }), "already declares"],
  [factory({ builds: ["z"] }), 'no member "z"'],
  [factory({ builders: undefined, tiers: [{ tier: "s", agent: "x" }] }), 'needs "builders"'],
  [
    factory({
      tiers: [
        { tier: "s", agent: "x" },
        { tier: "s", agent: "y" },
      ],
    }),
    "already given",
  ],
  [factory({ tiers: [{ tier: "s", agent: "x", session: "z" }] }), 'no agent session "z"'],
  [
    { records: [{ kind: "a/k.mjs" }], members: [member("a", { records: [{ kind: "k.mjs" }] })] },
    "already given",
  ],
  [
    {
      records: [
        { kind: "a.mjs", name: "n" },
        { kind: "b.mjs", name: "n" },
      ],
    },
    "already given",
  ],
  [{ quorum: -1 }, ">= 0"],
  [{ changes: { severity: "error" } }, "must be one of"],
  [{ writeScope: { agent: { members: [] } } }, 'unknown field "members"'],
  [{ writeScope: { runner: { members: ["z"] } } }, 'no member "z"'],
  [sessions({ name: "s" }), "exactly one"],
  [sessions({ name: "s", member: "a", members: ["a"] }), "exactly one"],
  [sessions({ name: "s", member: "g" }), "example group"],
  [sessions({ name: "s", member: "a" }, { name: "s", member: "a" }), "already given"],
  [
    sessions(
      { name: "s", member: "a", principals: ["Bot"] },
      { name: "t", member: "a", principals: ["bot "] },
    ),
    "already given",
  ],
  [{ identity: { gates: { ship: { class: "x-a" } } } }, "not with x-"],
  [green({ require: ["constructor"] }), 'no phase "constructor"'],
  [green({ window: "1w" }), "m, h or d"],
])("case %# is declaration-invalid: %j", async (declaration, text) => {
  const error = await failureOf(createTestWorkspace({ declaration }).host.workspace());
  expect(error).toMatchObject({ code: "declaration-invalid", message: expect.stringContaining(text) });
  expect(error.location.line).toBeGreaterThan(1);
});

test("x- fields are allowed on every object, by the reader and by the schema for editors", async () => {
  const x = { "x-note": { any: ["thing"] } };
  const box = {
    ...x,
    listing: { ...x, title: "🌿".repeat(60) },
    services: [service("a", x)],
    factory: { ...x, builds: ["a"] },
  };
  const declaration = {
    ...x,
    name: "a",
    schema: 1,
    members: [member("a", { ...x, box, fields: x, roles: [{ ...x, name: "r" }] })],
    hosts: [{ ...x, name: "h", ports: { ...x, ...hosts[0].ports } }],
    checks: x,
    changes: x,
    writeScope: { ...x, agent: x },
    identity: { ...x, gates: { ship: x } },
    ...green(x),
  };
  expect((await createTestWorkspace({ declaration }).host.workspace()).members).toHaveLength(1);
  await assertMatchesSchema("chant.workspace", declaration);
  await expect(
    assertMatchesSchema("chant.workspace", { ...declaration, ...withBox({ servces: [] }) }),
  ).rejects.toThrow("servces");
});

const CORPUS = join(ROOT, "../shared/corpus/declarations");
const hasCorpus = existsSync(CORPUS);
if (!hasCorpus)
  console.warn("Skipping the corpus of real declarations: there is no ../shared beside the checkout.");

(hasCorpus ? describe : describe.skip)("real declarations", () => {
  const table = hasCorpus ? readFileSync(join(CORPUS, "README.md"), "utf8") : "";
  const verdicts = [...table.matchAll(/^\| `([\w-]+)` \|.*\| `[0-9a-f]{40}` \| `?([\w-]+)/gm)].map(
    ([, name, verdict]) => [name, verdict],
  );

  test("each gets its verdict", async () => {
    const actual = [];
    for (const [name] of verdicts) {
      const { host, read } = createTestWorkspace({ declaration: null, copy: { ".": join(CORPUS, name) } });
      const verify = async ({ data }) => {
        await assertMatchesSchema("ls", data);
        await assertMatchesSchema("chant.workspace", JSON.parse(read("chant.workspace.json")));
        return "valid";
      };
      actual.push([name, await host.run("workspace ls").then(verify, ({ code }) => code)]);
    }
    expect(actual).toEqual(verdicts);
    expect(verdicts.length).toBeGreaterThanOrEqual(10);
  });
});
