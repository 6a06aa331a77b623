import { groupBy } from "chant-host/plugin-kit";
import type { Session } from "./sessions.ts";
import { STRING } from "./setuptools.ts";

const COMMENT_OR_STRING = new RegExp(`#.*|${STRING.source}`, "g");
/** A line at the margin starts a statement, unless it closes a bracket or follows a decorator. */
const STATEMENT_START = /^(?=[\w@])(?<!^@.*\n(?:(?:[ \t)].*)?\n)*)/m;
const DEFINED = /^(?:def|class) +(\w+)|^(\w+)/m;
const SESSION = /@(?:\w+\.)?session\b|\bnox\.session\(/;
const INSTALL_CALL = /\b\w*install\((?:[^()]|\([^()]*\))*\)|\brun\w*\([^()]*["']install["'][^()]*\)/g;

const CHANGE_OF_DIRECTORY = /\.(?:chdir|cd)\(.*/g;
/** These may define any name. */
const COMPOUND = /^(?:if|elif|else|for|while|with|try|except|finally)\b/;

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
  const byName = groupBy(
    statements.filter(({ source }) => !COMPOUND.test(source)),
    ({ name }) => name,
  );
  // Sessions may also be made in a loop or by a function, which then stands for them.
  const sessions = statements.filter(({ source }) => SESSION.test(source));
  const common = statements.filter(({ source }) => COMPOUND.test(source) && !SESSION.test(source));

  return sessions.map((session) => {
    const used = new Set([session, ...common]);
    for (const { source } of used) {
      for (const word of source.replaceAll(COMMENT_OR_STRING, namesFilledIn).match(/(?<![.\w])\w+/g) ?? [])
        for (const statement of byName.get(word) ?? []) used.add(statement);
    }
    const whole = [...used].map(({ source }) => source).join("");
    const calls = whole.match(INSTALL_CALL) ?? [];
    const installs = stringsIn(calls.some(isComputed) ? whole : calls.join("\n"));
    const works = stringsIn(whole.replaceAll(INSTALL_CALL, ""));
    return {
      name: session.name,
      installs,
      works,
      mayRoam: whole.match(CHANGE_OF_DIRECTORY)?.some(isComputed),
    };
  });
}
