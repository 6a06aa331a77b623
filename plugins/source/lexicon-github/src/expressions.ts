import { NODE, nodeOf } from "chant-host/contracts/fold";
import type { Authoring, DeployTimeRules, Props, Symbolic } from "chant-host/contracts/fold";
import { camelCase, capitalise } from "chant-host/lexicon-kit";
import { EMBEDDED } from "./expression-text.ts";

/** How tightly an expression's outermost operator binds. */
const BINDING = { or: 1, and: 2, comparison: 3, term: 4 };

const GITHUB_FIELDS = `action action_path action_ref action_repository action_status actor actor_id api_url base_ref env
  event event_name event_path graphql_url head_ref job path ref ref_name ref_protected ref_type repository repository_id
  repository_owner repository_owner_id repositoryUrl retention_days run_attempt run_id run_number secret_source
  server_url sha token triggering_actor workflow workflow_ref workflow_sha workspace`;
const RUNNER_FIELDS = "arch debug environment name os temp tool_cache";

const CONTEXTS = ["secrets", "vars", "env", "inputs", "matrix"];
const FUNCTIONS = `always failure success cancelled contains startsWith endsWith format join toJSON fromJSON hashFiles`;

const TEST_STARTS = [
  /(?:github|runner|needs|steps|job|secrets|vars|env|inputs|matrix)\.[\w.-]+\s*[=!]=/,
  /(?:always|failure|success|cancelled)\(\)/,
  /(?:contains|startsWith|endsWith)\(/,
];
/** A test that was written as plain text. */
const WRITTEN_TEST = new RegExp(String.raw`^\s*!?(?:${TEST_STARTS.map(({ source }) => source).join("|")})`);

function pascalCase(field: string): string {
  return capitalise(camelCase(field));
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export const DEPLOY_TIME: DeployTimeRules = {
  remedies: {
    test: "Combine expressions with .and(), .or() and .not(), and put the result under `if`.",
    compare: "Use .eq(), .ne(), contains() or startsWith(), and put the result under `if`.",
    read: "Use contains(), startsWith(), format() or fromJSON(), or do the work in a step's script.",
    json: "Use toJSON() or format().",
    spread: "Pass it on whole.",
  },
  text: { of: ({ args }) => `\${{ ${String(args[0])} }}`, pattern: EMBEDDED },
};

function bindingOf(text: string): number {
  if (text.includes("||")) return BINDING.or;
  if (text.includes("&&")) return BINDING.and;
  return /[=<>]/.test(text) ? BINDING.comparison : BINDING.term;
}

/** Between quotes an expression would be plain text, so text that holds any becomes a call of `format`. */
function textOperand(text: string, binding: number): string {
  const parts = text.split(EMBEDDED);
  const inner = parts.filter((_part, index) => index % 2 === 1).map((part) => part.trim());
  const [only] = inner;
  if (only === undefined) return quoted(text);
  if (inner.length === 1 && parts[0] === "" && parts[2] === "")
    return bindingOf(only) < binding ? `(${only})` : only;
  const template = parts.map((part, index) =>
    index % 2 === 1 ? `{${(index - 1) / 2}}` : part.replaceAll(/[{}]/g, "$&$&"),
  );
  return `format(${[quoted(template.join("")), ...inner].join(", ")})`;
}

/** An operand's text. It gets parentheses only where its meaning would change without them. */
function operand(value: unknown, binding = 0): string {
  const node = nodeOf(value);
  if (node?.kind === "intrinsic" && node.lexicon === "github") {
    const [text, own] = node.args as [string, number];
    return own < binding ? `(${text})` : text;
  }
  if (typeof value === "string") return textOperand(value, binding);
  if (value === null || typeof value === "boolean" || Number.isFinite(value)) return String(value);
  throw new TypeError("an operand must be an expression, a string, a number, a boolean or null");
}

function member(owner: string, name: unknown): string {
  if (typeof name === "string" ? name === "" : !nodeOf(name)) throw new TypeError(`${owner} needs a name`);
  const isPlain = typeof name === "string" && /^[A-Za-z_][\w-]*(?:\.[A-Za-z_][\w-]*)*$/.test(name);
  return isPlain ? `${owner}.${name}` : `${owner}[${operand(name)}]`;
}

/** `objects` are data and classes, and `makers` fold as calls. */
export function expressionExports({ Intrinsic, closed }: Authoring): Record<"objects" | "makers", Props> {
  class Expression extends Intrinsic {
    constructor(text: string, binding = bindingOf(text)) {
      // Another expression that was interpolated brings its braces along.
      const bare = text.replaceAll(EMBEDDED, (whole, _inner: string, at: number) => {
        const isQuoted = text.slice(0, at).split("'").length % 2 === 0;
        return isQuoted ? whole : textOperand(whole, BINDING.term);
      });
      super("github", "Expression", [bare, binding]);
    }

    raw(): string {
      return String(this[NODE].args[0]);
    }

    and(other: unknown): Symbolic {
      return binary(this, "&&", other, BINDING.and);
    }

    or(other: unknown): Symbolic {
      return binary(this, "||", other, BINDING.or);
    }

    eq(other: unknown): Symbolic {
      return binary(this, "==", other, BINDING.comparison);
    }

    ne(other: unknown): Symbolic {
      return binary(this, "!=", other, BINDING.comparison);
    }

    not(): Symbolic {
      return term(`!(${this.raw()})`);
    }
  }

  /** A step or a job, as `steps` and `needs` know it. */
  class Producer extends Expression {
    outputs(name: string): Symbolic {
      return term(member(`${this.raw()}.outputs`, name));
    }
  }

  const term = (text: string): Expression => new Expression(text, BINDING.term);
  const call = (name: string, ...args: unknown[]): Expression =>
    term(`${name}(${args.map((argument) => operand(argument)).join(", ")})`);

  function binary(left: Expression, operator: string, right: unknown, binding: number): Expression {
    if (binding !== BINDING.comparison && typeof right === "string" && WRITTEN_TEST.test(right))
      throw new TypeError(
        "a string is quoted, and so is always true: write this test as new Expression(text)",
      );
    const rightBinding = binding === BINDING.comparison ? BINDING.term : binding;
    return new Expression(`${operand(left, binding)} ${operator} ${operand(right, rightBinding)}`, binding);
  }

  function context(name: string, fields: string, spell = camelCase): Props {
    const entries = fields.split(/\s+/).map((field) => [spell(field), term(`${name}.${field}`)]);
    return Object.freeze(closed(name, Object.fromEntries(entries) as Props));
  }

  return {
    objects: {
      Expression,
      github: context("github", GITHUB_FIELDS),
      runner: context("runner", RUNNER_FIELDS),
      GitHub: context("github", GITHUB_FIELDS, pascalCase),
      Runner: context("runner", RUNNER_FIELDS, pascalCase),
    },
    makers: {
      ...Object.fromEntries(CONTEXTS.map((owner) => [owner, (name: string) => term(member(owner, name))])),
      ...Object.fromEntries(
        FUNCTIONS.split(" ").map((name) => [name, (...args: unknown[]) => call(name, ...args)]),
      ),
      steps: (id: string) => new Producer(member("steps", id)),
      needs: (job: string) => new Producer(member("needs", job)),
      branch: (name: string) => term("github.ref").eq(`refs/heads/${name}`),
      tag: (prefix: string) => call("startsWith", term("github.ref"), `refs/tags/${prefix}`),
    },
  };
}
