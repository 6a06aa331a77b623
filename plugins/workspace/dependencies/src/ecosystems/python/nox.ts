import { groupBy } from "chant-host/plugin-kit";
import type { Session } from "./sessions.ts";
import { STRING } from "./setuptools.ts";

const COMMENT_OR_STRING = new RegExp(`#.*|${STRING.source}`, "g");
/** A line at the margin starts a statement, unless it closes a bracket or follows a decorator. */
const STATEMENT_START = /^(?=[\w@])(?<!^@.*\n(?:[\s)].*\n)*)/m;
const DEFINED = /^(?:def|class) +(\w+)|^(\w+)/m;
const SESSION = /@(?:\w+\.)?session\b|\bnox\.session\(/;
const INSTALL_CALL = /\b\w*install\((?:[^()]|\([^()]*\))*\)|\brun\w*\([^()]*["']install["'][^()]*\)/g;

/** They start a statement that defines nothing by that name. */
const NOT_DEFINED = new Set(["nox", "if", "else", "for", "with", "try", "except", "import", "from"]);

function stringsIn(code: string): string[] {
  return [...code.matchAll(COMMENT_OR_STRING)].flatMap(({ 1: double, 2: single }) => double ?? single ?? []);
}

/** What an f-string fills in. */
function namesFilledIn(literal: string): string {
  return ` ${literal.match(/\{[^{}]*\}/g)?.join(" ") ?? ""} `;
}

/** Whether a call has an argument that is no plain string. */
function isComputed(call: string): boolean {
  const rest = call.slice(call.indexOf("(")).replaceAll(COMMENT_OR_STRING, "");
  return /\w/.test(rest.replaceAll(/\w+\s*=[^,]*/g, ""));
}

/** A noxfile is a program, and is never run. A session is read together with the constants and functions that it uses. */
export function noxSessionsIn(text: string): Session[] {
  const code = text
    .replaceAll("\r\n", "\n")
    .replaceAll(COMMENT_OR_STRING, (token) => (/^(?:#|"""|''')/.test(token) ? "" : token));
  const statements = code.split(STATEMENT_START).map((source) => {
    const [, defined, assigned] = DEFINED.exec(source) ?? [];
    return { name: defined ?? assigned ?? "", source };
  });
  const byName = groupBy(statements, ({ name }) => name);
  // Sessions may also be made in a loop or by a function, which then stands for them.
  const sessions = statements.filter(({ source }) => SESSION.test(source));

  return sessions.map((session) => {
    const used = new Set([session]);
    for (const { source } of used) {
      for (const word of source.replaceAll(COMMENT_OR_STRING, namesFilledIn).match(/(?<![.\w])\w+/g) ?? [])
        for (const statement of byName.get(word) ?? []) if (!NOT_DEFINED.has(word)) used.add(statement);
    }
    const whole = [...used].map(({ source }) => source).join("");
    const calls = whole.match(INSTALL_CALL) ?? [];
    const installs = stringsIn(calls.some(isComputed) ? whole : calls.join("\n"));
    return { name: session.name, installs, works: stringsIn(whole.replaceAll(INSTALL_CALL, "")) };
  });
}
