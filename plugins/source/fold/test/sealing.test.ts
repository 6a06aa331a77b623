import querystring from "node:querystring";
import { expect, test } from "@jest/globals";
import { nodeOf } from "chant-host/contracts/fold";
import fc from "fast-check";
import { openProject } from "./project.ts";

const HEADER = `import querystring from "node:querystring";
import { Condition, Equals, Parameter, Queue, Ref } from "chant-host/aws";
import { github } from "chant-host/github";
import { Service } from "chant-host/k8s";
export const stage = new Parameter("String"), isDev = new Condition(Equals(stage, "dev")), queue = new Queue({});
export const stated = new Service({ metadata: { name: "db" } }), derived = new Service({});
`;

/** What each value turns out to be, in three deployments. */
const VALUES = {
  stage: ["", "dev", "A/b"],
  "Ref(stage)": ["", "dev", "A/b"],
  isDev: [false, true, false],
  "queue.Arn": ["arn:a", "arn:b", "arn:c"],
  "queue.QueueName": ["dev", "", "7"],
  "github.refName": ["dev", "A/b", ""],
  "github.runNumber": [0, 7, 12],
  "stated.name": ["db", "db", "db"],
  "derived.name": ["derived", "derived", "derived"],
};
const CONSTANTS = ['"dev"', '""', '"db"', "1", "true", "null"];

const binary = "+ - * / % ** & | ^ << >> >>> == != === !== < <= > >= && || ??"
  .split(" ")
  .map((operator) => `A ${operator} B`);
const onText = `at(0) charAt(0) charCodeAt(0) codePointAt(0) concat(B) endsWith(B) includes(B) indexOf(B) lastIndexOf(B) normalize()
  padEnd(9) padStart(9,B) repeat(2) replace("/","-") replace("e",B) replaceAll(B,"-") slice(1) split("/") startsWith(B) substring(B)
  toLowerCase() toString() toUpperCase() trim() trimEnd() trimStart() match(/d/) search(B) localeCompare(B) length`;
const onLists = `at(B) concat(B) flat() includes(B) indexOf(B) join("-") lastIndexOf(B) slice(B) toReversed() toSorted() toString()
  some((x)=>x) every(Boolean) find((x)=>x===B) findIndex((x)=>x) filter((x)=>x!==B) map(String)`;
const encoders = [
  "escape(A)",
  "[A].map(encodeURIComponent)",
  "String(new URLSearchParams({ a: A }))",
  'new URLSearchParams([["a", A]]).get("a")',
  '((u) => (u.searchParams.set("a", A), u.href))(new URL("https://a.test/"))',
  '((q) => (q.append("a", A), `${q}`))(new URLSearchParams())',
  "querystring.stringify({ a: [A] })",
  "querystring.escape(A)",
];
const URL_PARTS = "href protocol username password host hostname port pathname search hash".split(" ");
const onLines =
  String.raw`trim() slice(2) slice(4) slice(-1) substring(2,4) replace(/^\s+/,"") match(/^\s*/)[0] search(/\S/) search(/c/)`.split(
    " ",
  );
const FORMS = [
  ...binary,
  ...onText.split(/\s+/).flatMap((member) => [`A.${member}`, `\`x\${A}\`.${member}`]),
  ...onLists.split(/\s+/).map((member) => `[A, "dev"].${member}`),
  ...[
    "!A",
    "-A",
    "+A",
    "~A",
    "A ? 1 : 2",
    "`${A}`",
    "`a${A}b${B}`",
    "[...A]",
    "({ ...A })",
    "({ dev: 1 })[A]",
    "A in { dev: 1 }",
  ],
  ...[
    "Boolean(A)",
    "String(A)",
    "Number(A)",
    "parseInt(A)",
    "encodeURIComponent(A)",
    "btoa(A)",
    "Object.is(A, B)",
    "Math.max(A, 1)",
  ],
  ...[
    "JSON.stringify({ a: A })",
    "structuredClone(A)",
    "Object.entries(A)",
    "Object.keys(A)",
    "Object.assign({}, A)",
    "/d/.test(A)",
  ],
  ...[
    'new Set(["dev"]).has(A)',
    "new Set([A]).has(B)",
    'new Map([["dev", 1]]).get(A)',
    "((x) => { if (x) return 1; return 2; })(A)",
  ],
  ...[
    '((x) => { switch (x) { case "dev": return 1; } return 2; })(A)',
    "((x) => (x ||= B))(A)",
    "((x) => (x += B))(A)",
    "((x) => ++x)(A)",
  ],
  ...["A", "`x${A}`"].flatMap((part) => [
    ...encoders.map((encoder) => encoder.replace("A", part)),
    ...URL_PARTS.map((name) => `((u) => ((u.${name} = ${part}), u.href))(new URL("https://a.test/"))`),
  ]),
  ...onLines.map((call) => `\`  a\\n  b\${A}c\`.split("\\n").map((line) => line.${call})`),
];

const fill = (form, a, b) => form.replaceAll(/\b[AB]\b/g, (slot) => `(${slot === "A" ? a : b})`);
const value = fc.constantFrom(...Object.keys(VALUES));
const operand = fc.oneof(value, fc.constantFrom(...CONSTANTS));
const form = fc.constantFrom(...FORMS);
const simple = fc.tuple(form, value, operand).map((parts) => fill(...parts));
const swapped = fc.tuple(form, operand, value).map((parts) => fill(...parts));
const nested = fc.tuple(form, simple, operand).map((parts) => fill(...parts));
const CASES = [
  ...FORMS.flatMap((one) => Object.keys(VALUES).map((name) => fill(one, name, '"dev"'))),
  ...fc.sample(fc.oneof(simple, swapped, nested), { seed: 18, numRuns: 2500 }),
];

/** What plain JavaScript gives once the values are known. */
function meant(source, deployment) {
  const names = new RegExp(
    `(?<=\\()(${Object.keys(VALUES).join("|").replaceAll(/[().]/g, "\\$&")})(?=\\))`,
    "g",
  );
  try {
    return {
      value: new Function(
        "querystring",
        `return ${source.replace(names, (name) => JSON.stringify(VALUES[name][deployment]))}`,
      )(querystring),
    };
  } catch {
    return null;
  }
}

/** What the target makes of a built value. */
function deployed(built, deployment) {
  const named = (name) =>
    VALUES[name.replace("ref_name", "refName").replace("run_number", "runNumber")]?.[deployment];
  const node = nodeOf(built);
  if (node?.kind === "resource") return named(node.name);
  if (node?.kind === "attribute") return named(`${node.target.name}.${node.attribute}`);
  if (node) return node.name === "Ref" ? deployed(node.args[0], deployment) : named(node.args[0]);
  if (typeof built === "string") return built.replaceAll(/\$\{\{ (.*?) \}\}/g, (_whole, name) => named(name));
  if (Array.isArray(built)) return built.map((item) => deployed(item, deployment));
  if (typeof built !== "object" || built === null) return built;
  return Object.fromEntries(
    Object.entries(built).map(([key, member]) => [key, deployed(member, deployment)]),
  );
}

/** A build stops on a number that is not finite, and both targets hand a value on as text. */
const asDeployed = (result) =>
  JSON.stringify(result, (_key, item) => (typeof item === "object" ? item : String(item)))?.replaceAll(
    '\\"',
    "",
  );

function wrongAmong(results) {
  return results.flatMap(([source, built]) =>
    [0, 1, 2].flatMap((deployment) => {
      const [wanted, got] = [meant(source, deployment), asDeployed(deployed(built, deployment))];
      return wanted === null || Number.isNaN(built) || got === asDeployed(wanted.value)
        ? []
        : [`${source} gave ${got}`];
    }),
  );
}

async function resultsOf(items, query, prelude = "") {
  const source = `${HEADER}${prelude}export const all = new Queue({ items: [\n${items.join(",\n")}\n] });`;
  const { entities } = await (await openProject({ "a.ts": source })).evaluate(query);
  const built = entities.find(({ name }) => name === "all").node.props.items;
  return CASES.map((one, index) => [one, built[index]]).filter(
    ([, item]) => item !== "STOPPED" && nodeOf(item)?.kind !== "unknown",
  );
}

test("whatever folds of an operator or a built-in on a deploy-time value is right for every deployment", async () => {
  const results = await resultsOf(CASES, { run: "never" });
  expect(wrongAmong(results).slice(0, 30)).toEqual([]);
  expect(results.length).toBeGreaterThan(300);
});

test("and whatever runs is right too, or throws", async () => {
  const prelude = 'const attempt = (work) => { try { return work(); } catch { return "STOPPED"; } };\n';
  const results = await resultsOf(
    CASES.map((one) => `attempt(() => (${one}))`),
    {},
    prelude,
  );
  expect(wrongAmong(results).slice(0, 30)).toEqual([]);
  expect(results.length).toBeGreaterThan(300);
});

test("an expression that any other code has percent-encoded stops the build at its resource", async () => {
  const encode = "(text) => text.replace(/[^\\w.]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)";
  const source = `${HEADER}import encode from "./encode.cjs";\nexport const a = new Queue({ url: [encode(String(github.sha))] });`;
  const { evaluate } = await openProject({ "a.ts": source, "encode.cjs": `module.exports = ${encode};` });
  await expect(evaluate()).rejects.toMatchObject({
    code: "deploy-time-value",
    message: expect.stringContaining("${{ github.sha }} was percent-encoded"),
    location: { line: 8 },
  });
});

test.each([
  "trim()",
  "slice(line.search(/\\S/))",
  'replace(/^ {2}/, "")',
  "slice(line.match(/^[ \\t]*/)[0].length)",
])("a script that holds an expression can be dedented with %s", async (call) => {
  const script = `\`  npm ci\\n  echo \${github.sha}\`.split("\\n").map((line) => line.${call}).join("\\n")`;
  const source = `${HEADER}export const a = new Queue({ script: ${script} });`;
  const { entities } = await (await openProject({ "a.ts": source })).evaluate();
  expect(entities.find(({ name }) => name === "a").node.props.script).toBe("npm ci\necho ${{ github.sha }}");
});
