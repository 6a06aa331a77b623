import { NODE } from "chant-host/contracts/fold";
import type { Authoring, DeployTimeRules, Props } from "chant-host/contracts/fold";
import { ACTION, grouped, literal } from "../actions.ts";
import { LEXICON } from "../classes.ts";
import { textOf } from "../nodes.ts";
import type { HelmNode } from "../nodes.ts";
import { dataOperand, operand, pipelineOf, requireText } from "./operands.ts";
import { printfOperands } from "./printf.ts";

const RELEASE = "Name Namespace Service Revision IsInstall IsUpgrade";
const CHART = `Name Version AppVersion APIVersion KubeVersion Description Type Keywords Home Sources Icon Maintainers
  Deprecated Annotations Condition Tags Dependencies IsRoot`;

/** What JavaScript itself reads from an expression. Any other key of `values` is a step in its path. */
const OWN_MEMBERS = new Set(["pipe", "toString", "toJSON", "valueOf", "then", "constructor", "__proto__"]);

export const DEPLOY_TIME: DeployTimeRules = {
  remedies: {
    test: "Use If(condition, then, otherwise), which Helm decides when it renders the chart.",
    compare: "Use If() with a pipe, as in If(values.tier.pipe('eq \"prod\"'), …).",
    read: 'Use .pipe(), as in values.name.pipe("upper").',
    text: "Only an expression, or an If, With or Range whose bodies are text, can stand inside text.",
    json: 'Use .pipe("toJson").',
    spread: 'Put it under the key "<<" of a map, or use Range() in a list.',
  },
  text: { of: (node) => textOf(node as HelmNode), pattern: ACTION },
};

function memberPipeline(owner: string, key: string): string {
  if (/^[A-Za-z_]\w*$/.test(key)) return `${grouped(owner)}.${key}`;
  return `index ${grouped(owner)} ${/^\d+$/.test(key) ? key : literal(key)}`;
}

/** `objects` are data, and `makers` fold as calls. */
export function expressionExports({ Intrinsic, intrinsic }: Authoring): Record<"objects" | "makers", Props> {
  class Expression extends Intrinsic {
    constructor(pipeline: string) {
      super(LEXICON, "expression", [pipeline]);
    }

    pipe(command: unknown): Expression {
      return new Expression(`${String(this[NODE].args[0])} | ${pipelineOf(requireText(command, "a pipe"))}`);
    }
  }

  const call = (...words: string[]): Expression => new Expression(words.join(" "));

  function valuesAt(pipeline: string): Expression {
    return new Proxy(new Expression(pipeline), {
      get(target, key): unknown {
        const isStep = typeof key === "string" && !OWN_MEMBERS.has(key) && !Object.hasOwn(target, key);
        if (isStep) return valuesAt(memberPipeline(pipeline, key));
        const member: unknown = Reflect.get(target, key);
        return typeof member === "function" ? member.bind(target) : member;
      },
    });
  }

  function builtIn(pipeline: string, fields: string, further: Props = {}): Expression {
    const members = fields.match(/\w+/g)?.map((field) => [field, new Expression(`${pipeline}.${field}`)]);
    return Object.freeze(Object.assign(new Expression(pipeline), Object.fromEntries(members ?? []), further));
  }

  function toYaml(value: unknown, indent?: unknown): Expression {
    const text = call("toYaml", operand(value));
    return indent === undefined ? text : text.pipe(`nindent ${dataOperand(indent)}`);
  }

  return {
    objects: {
      values: valuesAt(".Values"),
      Release: builtIn(".Release", RELEASE),
      ChartRef: builtIn(".Chart", CHART),
      Template: builtIn(".Template", "Name BasePath"),
      Capabilities: builtIn(".Capabilities", "", {
        KubeVersion: builtIn(".Capabilities.KubeVersion", "Version GitVersion Major Minor"),
        HelmVersion: builtIn(".Capabilities.HelmVersion", "Version GitCommit GitTreeState GoVersion"),
        APIVersions: builtIn(".Capabilities.APIVersions", "", {
          Has: (version: unknown) => call(".Capabilities.APIVersions.Has", dataOperand(version)),
        }),
      }),
    },
    makers: {
      include: (name: unknown, context: unknown = ".") =>
        call("include", dataOperand(name), grouped(pipelineOf(context))),
      printf: (format: unknown, ...args: unknown[]) => call("printf", ...printfOperands(format, args)),
      toYaml,
      quote: (value: unknown) => new Expression(`${operand(value)} | quote`),
      required: (message: unknown, value: unknown) => call("required", dataOperand(message), operand(value)),
      helmDefault: (fallback: unknown, value: unknown) =>
        call("default", dataOperand(fallback), operand(value)),
      tpl: (template: unknown, context: unknown = "$") => {
        const isSource = typeof template === "string" && template.includes("{{");
        return call("tpl", isSource ? literal(template) : operand(template), grouped(pipelineOf(context)));
      },
      lookup: (apiVersion: unknown, kind: unknown, namespace: unknown = "", name: unknown = "") =>
        call("lookup", ...[apiVersion, kind, namespace, name].map(operand)),
      filesGet: (path: unknown) => call(".Files.Get", dataOperand(path)),
      runtimeSlot: (description: unknown = "") => intrinsic(LEXICON, "runtimeSlot", [String(description)]),
    },
  };
}
