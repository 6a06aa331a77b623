import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { declarationEditorService, pointerTo, workspacesService } from "chant-host/plugin";
import { createTestWorkspace } from "chant-host/testing";
import fc from "fast-check";
import { ROOT } from "../../test/support/project.ts";

const SEEDED = { seed: 20270102, numRuns: 300 };

const samples = ["shop", "linked", "release", "organisation"].map((name) =>
  JSON.parse(readFileSync(join(ROOT, "docs/examples", name, "chant.workspace.json"), "utf8")),
);

function pathsIn(value, path = []) {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) => [[...path, key], ...pathsIn(child, [...path, key])]);
}

function withValue(declaration, path, value) {
  const copy = JSON.parse(JSON.stringify(declaration));
  path.slice(0, -1).reduce((parent, key) => parent[key], copy)[path.at(-1)] = value;
  return JSON.parse(JSON.stringify(copy));
}

const oddValues = fc.oneof(
  fc.constantFrom("", ".", "..", "a/../b", "__proto__", "설정", -1),
  fc.jsonValue({ maxDepth: 2 }),
);
const mutations = fc
  .constantFrom(...samples)
  .chain((sample) =>
    fc.record({ sample: fc.constant(sample), path: fc.constantFrom(...pathsIn(sample)), value: oddValues }),
  );

const workspace = createTestWorkspace();
const workspaces = await workspace.host.resolve(workspacesService);
const place = await workspaces.locate();

const verdictOn = (text) =>
  workspaces.load(place, text).then(
    ({ members }) => ({ members: members.map(({ name }) => name) }),
    ({ code, location, remedy }) => ({ code, line: location?.line, column: location?.column, remedy }),
  );

test("any value in any place is read, or refused with a position and a remedy, however the file was saved", async () => {
  await fc.assert(
    fc.asyncProperty(mutations, async ({ sample, path, value }) => {
      const text = JSON.stringify(withValue(sample, path, value), null, 2);
      const verdict = await verdictOn(text);
      if (verdict.code) {
        expect(verdict).toEqual({
          code: expect.stringMatching(/^(declaration|placement)-invalid$/),
          line: expect.any(Number),
          column: expect.any(Number),
          remedy: expect.any(String),
        });
      }
      expect(await verdictOn(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(verdict);
    }),
    SEEDED,
  );
});

test("an edit writes exactly its value, or nothing if the result could not be read", async () => {
  const editor = await workspace.host.resolve(declarationEditorService);
  await fc.assert(
    fc.asyncProperty(mutations, async ({ sample, path, value }) => {
      workspace.write({ "chant.workspace.json": sample });
      const wanted = withValue(sample, path, value);
      const isReadable = !(await verdictOn(JSON.stringify(wanted))).code;
      const plan = () => ({ edits: [{ op: "set", pointer: pointerTo(...path), value }] });
      const refusal = await editor.edit({ action: "test", plan }).then(
        () => null,
        ({ code }) => code,
      );
      expect(refusal).toBe(isReadable ? null : "write-input-invalid");
      expect(JSON.parse(workspace.read("chant.workspace.json"))).toEqual(isReadable ? wanted : sample);
    }),
    { ...SEEDED, numRuns: 100 },
  );
});
