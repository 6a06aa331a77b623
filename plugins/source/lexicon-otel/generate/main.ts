import { join } from "node:path";
import { capitalise, declareRecord } from "chant-host/lexicon-kit";
import type { RecordShape, Shape } from "chant-host/lexicon-kit";
import { writeGenerated } from "chant-host/lexicon-kit/generate";
import { KINDS } from "../src/tables.ts";
import type { ComponentsTable, Kind } from "../src/tables.ts";
import { COMPONENTS, SHARED_RECORDS } from "./catalogue.ts";

const TYPE: Shape = {
  scalar: "string",
  pattern: /^[A-Za-z]\w{0,62}(\/.+)?$/.source,
  meaning: "letters, digits and _",
};

const classes: [string, RecordShape & { kind: Kind; type?: string }][] = Object.entries(COMPONENTS);
for (const kind of KINDS) {
  classes.push([capitalise(kind), { kind, fields: { type: TYPE }, required: ["type"], rest: "any" }]);
}

const records: Record<string, RecordShape> = { ...SHARED_RECORDS };
const table: ComponentsTable = { components: {}, records };
const declarations: string[] = [];
for (const [name, { kind, type, fields, required, rest }] of classes) {
  const props = `${name}Props`;
  records[props] = { fields: { name: { oneOf: ["string", "number"] }, ...fields }, required, rest };
  table.components[`OTel::${name}`] = { kind, type, props };
  declarations.push(
    `export declare class ${name} extends Component<"${kind}"> {\n`,
    `  constructor(props${required ? "" : "?"}: ${props});\n}\n`,
  );
}

const interfaces = Object.entries(records).map(([name, record]) => declareRecord(name, record, {}));
writeGenerated(
  join(import.meta.dirname, ".."),
  { components: table },
  [...interfaces, ...declarations].join(""),
);
