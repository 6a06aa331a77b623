import type { Importer } from "chant-host/contracts/import";
import { objectOf, tableReader, yaml11Scalar } from "chant-host/lexicon-kit";
import { isJsonObject, withPlugin } from "chant-host/plugin";
import type { Json, JsonObject, Plugin } from "chant-host/plugin";
import { isRainDirective } from "../functions.ts";
import { SERVERLESS } from "../tables.ts";
import { wholeDecimal, withDecimalsSettled } from "./decimals.ts";
import { essenceOf, mapped } from "./essence.ts";
import { TemplateWriter } from "./template.ts";

const FUNCTION_TAG = /^!([A-Z]\w+)$/;

/** CloudFormation hands every value on as text, so text keeps the digits that a number would lose. */
function scalar(text: string): Json {
  const value = yaml11Scalar(text);
  if (typeof value !== "number") return value;
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return text;
  return Number.isInteger(value) && text.includes(".") ? wholeDecimal(value) : value;
}

function tagged(tag: string, value: Json): Json | undefined {
  if (isRainDirective(tag.slice(1))) return { [tag.slice(1)]: value };
  const [, name] = FUNCTION_TAG.exec(tag) ?? [];
  if (name === undefined) return undefined;
  return { [name === "Ref" || name === "Condition" ? name : `Fn::${name}`]: value };
}

/** To the serverless transform a null property, such as .NET's `"Role": null`, is absent, unless it hides a global one. */
function withoutUnsetProperties(template: JsonObject): JsonObject {
  if (!isJsonObject(template.Resources)) return template;
  const globalKeys = Object.values(objectOf(template.Globals)).flatMap((part) => Object.keys(objectOf(part)));
  const Resources = mapped(template.Resources, (resource) => {
    const { Type, Properties } = objectOf(resource);
    if (!String(Type).startsWith(SERVERLESS) || !isJsonObject(Properties)) return resource;
    const given = Object.entries(Properties).filter(
      ([key, value]) => value !== null || globalKeys.includes(key),
    );
    return { ...objectOf(resource), Properties: Object.fromEntries(given) };
  });
  return { ...template, Resources };
}

function importer({ directory }: Plugin): Importer {
  const tables = tableReader(directory);
  const templateOf = ([document]: readonly Json[]): JsonObject =>
    withDecimalsSettled(withoutUnsetProperties(objectOf(document)), tables);
  return {
    recognises([document, other]) {
      const { AWSTemplateFormatVersion: version, Resources } = objectOf(document);
      const hasResource = Object.values(objectOf(Resources)).some((resource) =>
        String(objectOf(resource).Type).includes("::"),
      );
      return other === undefined && (version !== undefined || hasResource);
    },
    scalar,
    tagged,
    write: (documents, source) => new TemplateWriter(templateOf(documents), source, tables).write(),
    essence: (documents) => essenceOf(templateOf(documents)),
  };
}

export default withPlugin(importer);
