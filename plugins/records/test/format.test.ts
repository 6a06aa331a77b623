import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { CORE_SCHEMA, dump, load } from "js-yaml";
import { editFields } from "../src/format/blocks.ts";
import { closingSeal, decoderFor } from "../src/format/codec.ts";
import { parseFrontMatter } from "../src/format/front-matter.ts";
import { withoutMembers } from "../src/format/json-members.ts";
import { readSimpleYaml } from "../src/format/simple-yaml.ts";
import { renderFields } from "../src/format/yaml-text.ts";

const KIND = {
  format: "markdown-front-matter",
  stateField: "state",
  reviews: { field: "reviews", decider: "decided_by", ratified: "ratified" },
  seal: { field: "closed_digest" },
};
const decode = (text) => decoderFor(KIND)(Buffer.from(text));
const plain = (value) => JSON.parse(JSON.stringify(value));

const awkward = fc.constantFrom(
  "---",
  "\n---\n",
  "a: b",
  "# c",
  "- d",
  "null",
  "True",
  "~",
  "1e3",
  "*x",
  "&y",
  "설정",
  "\u2028",
  "\u0085",
  "\r\n",
  "'",
  '"',
  "\\",
  "",
  "<<",
  "__proto__",
  "\ud800",
  "a.b",
  "$&",
);
const text = fc.oneof(
  awkward,
  fc.string({ unit: "binary", maxLength: 6 }),
  fc.tuple(awkward, awkward).map((parts) => parts.join("")),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.boolean(),
    fc.constant(null),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(text, tie("value"), { maxKeys: 3 }),
  ),
}));
const fields = fc.dictionary(text, value, { minKeys: 1, maxKeys: 5 }).map(plain);
const SEEDED = { seed: 7, numRuns: 400 };

describe("the written form", () => {
  test("nests blocks by two spaces, and writes scalars as JSON", () => {
    const written = renderFields({
      id: "k-1",
      null: 1,
      "a b": [],
      options: [{ id: "a", tags: ["x"], more: {} }, [1, 2]],
    });
    expect(written).toBe(
      'id: "k-1"\n"null": 1\n"a b": []\noptions:\n  - id: "a"\n    tags:\n      - "x"\n    more: {}\n  - - 1\n    - 2\n',
    );
  });

  test("any fields read back as they were written", () => {
    fc.assert(
      fc.property(fields, (given) => {
        expect(plain(decode(`---\n${renderFields(given)}---\n`).data)).toEqual(given);
      }),
      SEEDED,
    );
  });
});

describe("the quick reader", () => {
  const key = fc.constantFrom("a", "b", "c-d", "constructor");
  const word = fc.constantFrom(
    ...[
      "x",
      "two words",
      "path:a/b",
      "a#1",
      "é",
      "2031-03-04",
      "1e3x",
      "0x1",
      "1.5",
      "1_0",
      "010",
      "nullish",
      "it's",
    ],
    "two\nlines\n",
  );
  const { simple } = fc.letrec((tie) => ({
    simple: fc.oneof(
      { maxDepth: 3 },
      word,
      text,
      fc.integer(),
      fc.constant(null),
      fc.array(fc.oneof(word, text, tie("fields")), { maxLength: 2 }),
      tie("fields"),
    ),
    fields: fc.dictionary(key, tie("simple"), { maxKeys: 3 }),
  }));
  const documents = fc.dictionary(key, simple, { minKeys: 1 }).map(plain);
  const layouts = fc.record({
    noArrayIndent: fc.boolean(),
    flowLevel: fc.constantFrom(-1, -1, 1),
    indent: fc.constantFrom(2, 2, 4),
  });
  const written = documents.map(renderFields);
  const byHand = fc
    .tuple(documents, layouts)
    .map(([given, layout]) => dump(given, { ...layout, schema: CORE_SCHEMA }));
  const stray = fc.constantFrom(
    ...[
      "",
      " ",
      "  ",
      "- ",
      "\n",
      "\n\n",
      "a:\n",
      "a: 1\n",
      "null: 1\n",
      ":",
      ": ",
      "#",
      " # c",
      "\n# c\n",
      "0",
      ".",
    ],
    ...["\\", '"', "'", "\t", "\u0085", "\ufeff", "\n...\n", "\n--- ", "? ", "|\n", "[", "e"],
  );
  const readAlone = (yaml) => readSimpleYaml(yaml, 0, () => null);
  const outcomeOf = (read) => {
    try {
      const fields = read();
      return fields?.constructor === Array || typeof fields !== "object" ? null : plain(fields);
    } catch {
      return null;
    }
  };

  test("reads what is written", () => {
    fc.assert(
      fc.property(
        written,
        (yaml) => void expect(readAlone(yaml)).toEqual(load(yaml, { schema: CORE_SCHEMA })),
      ),
      SEEDED,
    );
  });

  test("reads what people commonly type", () => {
    const typed =
      "id: d-1 # mine\n\n# Why\non: 2031-03-04\nlist:\n- path:a/b\n- id: 'x'\n  how: Run it, then C#.\n";
    expect(readAlone(typed)).toEqual({
      id: "d-1",
      on: "2031-03-04",
      list: ["path:a/b", { id: "x", how: "Run it, then C#." }],
    });
  });

  test("never changes what a text means, however it is laid out or damaged", () => {
    let quick = 0;
    fc.assert(
      fc.property(fc.oneof(written, byHand), fc.nat(), fc.nat(3), stray, (yaml, place, removed, inserted) => {
        const at = place % yaml.length;
        const head = `---\n${(yaml.slice(0, at) + inserted + yaml.slice(at + removed)).replace(/\n?$/, "\n")}`;
        fc.pre(head.isWellFormed() && !/[&*]|e\d{3}/.test(head));
        const expected = outcomeOf(() => load(head, { schema: CORE_SCHEMA }));
        expect(outcomeOf(() => parseFrontMatter({ head }))).toEqual(expected);
        quick += Number(readAlone(head.slice(4)) !== null);
      }),
      { ...SEEDED, numRuns: 3000 },
    );
    expect(quick).toBeGreaterThan(300);
  });
});

describe("the block editor", () => {
  test("changes the given fields, and no other byte", () => {
    const filler = fc.constantFrom("", "\n", "# a comment\n", "\n# a comment\n\n");
    fc.assert(
      fc.property(fields, fields, fc.nat(), value, filler, (start, added, pick, replacement, between) => {
        const keys = Object.keys(start);
        const changes = plain({ ...added, [keys[pick % keys.length]]: replacement });
        const blockOf = (from, key) => renderFields({ [key]: from[key] });
        const fileOf = (from, tail) =>
          `---\n${keys.map((key) => blockOf(from, key) + between).join("")}${tail}---\nid: body\n---\n`;
        const tail = Object.keys(changes)
          .filter((key) => !keys.includes(key))
          .map((key) => blockOf(changes, key));
        expect(editFields(fileOf(start, ""), changes)).toBe(fileOf({ ...start, ...changes }, tail.join("")));
      }),
      SEEDED,
    );
  });

  test("edits front matter in any block layout, and the other fields mean what they did", () => {
    const layouts = fc.record({
      noArrayIndent: fc.boolean(),
      lineWidth: fc.constantFrom(10, -1),
      flowLevel: fc.constantFrom(-1, 1),
    });
    const named = fc
      .dictionary(fc.constantFrom("a", "ab", "a-b", "é"), fc.oneof(value, fc.lorem()), { minKeys: 1 })
      .map(plain);
    fc.assert(
      fc.property(named, layouts, named, (start, layout, changes) => {
        const before = `---\n${dump(start, { ...layout, schema: CORE_SCHEMA })}---\nBody\n`;
        const after = decode(editFields(before, changes));
        expect([plain(after.data), after.body]).toEqual([
          { ...plain(decode(before).data), ...changes },
          "Body\n",
        ]);
      }),
      SEEDED,
    );
  });

  test("finds blocks written by hand, and removes a field", () => {
    const before =
      "---\ntitle: >\n  Long\n\n  text\n'state' : open\nlist:\n- a\n# inside\n- b\nstate_x: 1 # kept\n---";
    expect(editFields(before, { state: "done", list: undefined })).toBe(
      '---\ntitle: >\n  Long\n\n  text\nstate: "done"\nstate_x: 1 # kept\n---',
    );
  });
});

describe("hashes", () => {
  const KILN = '---\nid: "k-001"\nstate: "ratified"\nreviews: []\n---\n\n# Kiln\n';
  const DIGEST = "0ba959e1796d202c24cd89a9bc485604879ef81c8adcae5a463426f1940a8584";

  test("match the format's worked example", () => {
    expect(decode(KILN).digest).toBe(DIGEST);
    expect(closingSeal(decode(KILN), "closed_digest")).toBe(
      "sha256:d1d8641f2c3fd6beb003fee3c84a1106383468aba5738a062d2f86e82a79659d",
    );
  });

  test("a digest ignores line endings, a byte order mark, verdicts, seals and the state", () => {
    expect(decode(`\ufeff${KILN.replaceAll("\n", "\r\n")}`).digest).toBe(DIGEST);
    expect(
      decode(editFields(KILN, { state: "x", reviews: [{ a: 1 }], seal: {}, closed_digest: "y" })).digest,
    ).toBe(DIGEST);
    expect(decode(KILN.replace('"k-001"', "k-001")).digest).not.toBe(DIGEST);
  });

  test.each([
    ['{\n  "a": 1,\n  "seal": {"x": ",}"},\n  "b": [2, 3]\n}\n', '{\n  "a": 1,\n  "b": [2, 3]\n}\n'],
    ['{\n  "a": {"seal": 1} ,\n  "se\\u0061l": 2\n}', '{\n  "a": {"seal": 1}\n}'],
    ['{ "seal": 1 }', "{ }"],
    ["{}", "{}"],
  ])("a JSON member goes with one comma: %j", (before, after) => {
    expect(withoutMembers(before, ["seal"])).toBe(after);
  });
});

test.each([
  ["id: a\n", /line 1 is not ---/],
  ["---\nid: a\n", /no closing ---/],
  ["---\nid: a\n--- \n", /blanks after --- on line 3/],
  ["---\nid: a\nid: b\n---\n", /line 3, column 1: duplicated/],
  ["---\na: &x [1]\nb: *x\n---\n", /aliases/],
  ["---\na: .inf\n---\n", /finite/],
  ["---\na: !!binary aGk=\n---\n", /unknown tag/],
  ["---\n- a\n---\n", /not a mapping/],
  [`---\n${Array.from({ length: 200 }, (_, depth) => `${" ".repeat(depth)}a:\n`).join("")}---\n`, /maxDepth/],
  [`---\na: ${"[".repeat(50_000)}\n---\n`, /not valid YAML/],
])("front matter that JSON can't express is unparseable: %#", (given, message) => {
  expect(() => decode(given)).toThrow(message);
});
