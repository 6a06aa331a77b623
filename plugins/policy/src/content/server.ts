import { basename } from "node:path";
import { findSecrets } from "@chant-host/lib/secrets/find";
import { isSecret } from "@chant-host/lib/secrets/values";
import { ChantError, isJsonObject, pointerTo } from "chant-host/plugin";
import type { SchemaProblem } from "chant-host/plugin";
import type { McpServer } from "../../contract.ts";
import { refuseDefects, startOf } from "../errors.ts";
import type { Session } from "../session.ts";
import { secretsIn } from "./secret-references.ts";
import { textOf } from "./sources.ts";
import type { Source } from "./sources.ts";

const SERVER_ID = /^[a-z0-9][a-z0-9-]{0,63}$/;
const PACKAGE_RUNNER = /^(?:npx|pnpx|bunx|uvx)(?:\.cmd|\.exe)?$/;
const EXACT_VERSION = /.(?:@v?\d+\.\d+\.\d+[\w.+-]*|==\d[\w.+!-]*)$/;
const PASSWORD_IN_URL = /:\/\/[^/:@\s]*:(?!\$\{)[^/@\s]+@/;
const USE_A_REFERENCE = "Write ${NAME} in its place, and set NAME in the environment.";

type Definition = Pick<McpServer, "command"> & Partial<Pick<McpServer, "args" | "env">>;

export interface AuthoredServer extends McpServer {
  readonly source: Source;
}

function problem(pointer: string, message: string, remedy: string): SchemaProblem {
  return { pointer, part: "value", message, remedy };
}

const REMOTE = problem(
  "/url",
  "a remote server is not supported",
  "Give a local command, which may be a proxy to it.",
);

/** As in `--token abc`, `--token=abc`, `Authorization: abc` and a URL's password or query. */
function holdsSecret(text: string, flagBefore = ""): boolean {
  const pairs = [...text.matchAll(/([\w-]{1,80})(?:=|: +)([^&]+)/g)].map(([, name = "", value = ""]) => ({
    name,
    value,
  }));
  if (flagBefore.startsWith("-") && !text.startsWith("-")) pairs.push({ name: flagBefore, value: text });
  return PASSWORD_IN_URL.test(text) || pairs.some(isSecret);
}

function* problemsOf({ command, args = [], env = {} }: Definition): Generator<SchemaProblem> {
  for (const [index, arg] of args.entries()) {
    if (/\$\{(?:env|input):/.test(arg))
      yield problem(`/args/${index}`, "only one tool reads this kind of reference", "Write ${NAME}.");
    if (holdsSecret(arg, args[index - 1]))
      yield problem(`/args/${index}`, "this argument holds a secret", USE_A_REFERENCE);
  }
  for (const [name, value] of Object.entries(env)) {
    const pointer = pointerTo("env", name);
    if (holdsSecret(value) || isSecret({ name, value, listed: /key$/i.test(name), setting: true }))
      yield problem(pointer, `${name} holds a secret`, USE_A_REFERENCE);
    // Codex can only pass a variable on whole, under its own name.
    else if (value.includes("${") && value !== `\${${name}}`)
      yield problem(pointer, `${name} refers to another variable`, `Write "\${${name}}".`);
  }
  const isUnpinned = PACKAGE_RUNNER.test(basename(command)) && !args.some((arg) => EXACT_VERSION.test(arg));
  if (isUnpinned || args.some((arg) => /[@:]latest$/.test(arg)))
    yield problem("/args", "the server's version floats", "Name an exact version, as in package@1.2.3.");
}

/** Reads `mcp/<id>.json`. A literal secret or a floating version fails with `VALIDATION_ERROR`. */
export async function parseServer(session: Session, id: string, source: Source): Promise<AuthoredServer> {
  const { file } = source;
  if (!SERVER_ID.test(id)) {
    const remedy = "Name the file with lower-case letters, digits and hyphens.";
    throw new ChantError("VALIDATION_ERROR", `"${id}" can't be a server's id`, {
      location: startOf(file),
      remedy,
    });
  }
  const validate = await session.plugin.validator("server");
  const document = session.json.parse<Definition>(file, textOf(source), {
    code: "VALIDATION_ERROR",
    comments: true,
    validate: (value) => (isJsonObject(value) && "url" in value ? [REMOTE] : validate(value)),
  });
  refuseDefects("VALIDATION_ERROR", document, [...problemsOf(document.value)]);
  for (const { line, column, what } of findSecrets(source.path, source.content))
    throw new ChantError("VALIDATION_ERROR", `this is ${what}`, {
      location: { file, line, column },
      remedy: USE_A_REFERENCE,
    });

  const { command, args = [], env = {} } = document.value;
  return {
    id,
    command,
    args,
    env,
    secrets: [...new Set([...args, ...Object.values(env)].flatMap(secretsIn))],
    source,
  };
}
