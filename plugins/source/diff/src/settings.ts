/** Finds the secrets that are assigned inside a text, such as a script, a list of variables or a connection string. */
import { isLiteralSecret } from "chant-host/lexicon-kit";
import type { Cursor } from "chant-host/lexicon-kit";

export type Span = readonly [start: number, end: number];

/** `--name value`, `name=value` or `name: value`, up to where the value starts. */
const SETTING = /(?<!\S)--?(?<flag>[\w-]+) (?=\S)|(?<![\w.-])(?<name>[\w.-]+)(?:=|(?<colon>": *|: +))/g;
/** Programs that take a password after an option that is not named like one, up to where it starts. */
const PASSWORD_OPTIONS = [
  /(?<=\b(?:mysql|mariadb)\S* (?:\\\n|[^\n;|&]){0,500})(?<!\S)-p(?=\S)/g,
  /(?<=\b(?:login|sshpass|mongo\w*) (?:\\\n|[^\n;|&]){0,500})(?<!\S)-p +/g,
  /(?<=\bredis-cli (?:\\\n|[^\n;|&]){0,500})(?<!\S)-a +/g,
  /(?<=\bsqlcmd (?:\\\n|[^\n;|&]){0,500})(?<!\S)-P */g,
  /(?<!\S)(?:-u *|--user[ =])["']?[^\s:"']+:(?!\d+\b)/g,
  /\bAuthorization"?: *"?(?:Basic|Bearer|Token) +/gi,
];
/** As in the `id-token: write` of a workflow. */
const ACCESS_LEVEL = /^(read|write|inherit)$/;
const SCRIPT_KEY = /^(run|(\w+_)?script|commands?|args|UserData|.+\.sh)$/i;

const SHELL_WORD = /^(?:"(?:\\[^]|[^"\\])*"?|'[^']*'?|\\[^]|\S)*/;
const REST_OF_LINE = /^(?:"(?:\\[^]|[^"\\])*"?|'[^']*'?)?(?:\\\n|.)*/;
const MEMBER = /^(?:"(?:\\[^]|[^"\\])*"?|.*)/;
/** A connection string and a URL's query end a value with the mark that stands before its name. */
const AFTER_MARK: Readonly<Partial<Record<string, RegExp>>> = {
  ";": /^(?:"[^"]*"?|'[^']*'?|\{[^}]*\}?|[^;\n])*/,
  "?": /^[^&\s]*/,
  "&": /^[^&\s]*/,
  '"': /^(?:\\[^]|[^"\\])*/,
  "'": /^[^']*/,
};

export function isSecretSetting(name: string, value: string): boolean {
  return isLiteralSecret(name, value) && !ACCESS_LEVEL.test(value);
}

/** The lines of a here-document are another file's. */
function isScript({ path, text }: Cursor): boolean {
  return (text.startsWith("#!") || path.some((key) => SCRIPT_KEY.test(String(key)))) && !text.includes("<<");
}

/** Outside a shell, a value may hold spaces. So may an argument that is an item by itself. */
function valuePattern(place: Cursor, start: number): RegExp {
  const { text } = place;
  const isFlag = text[start] === "-";
  const isWord = isFlag ? start > 0 : isScript(place) || text.endsWith("export ", start);
  return AFTER_MARK[text.charAt(start - 1)] ?? (isWord ? SHELL_WORD : REST_OF_LINE);
}

function passwordArguments(text: string): Span[] {
  const options = PASSWORD_OPTIONS.flatMap((pattern) => [...text.matchAll(pattern)]);
  return options.flatMap(({ 0: option, index }): Span[] => {
    const start = index + option.length;
    const isQuoted = /["']/.test(option) || /["']/.test(text.charAt(index - 1));
    const [value = ""] = (isQuoted ? /^[^"'\n]*/ : SHELL_WORD).exec(text.slice(start)) ?? [];
    return isLiteralSecret("password", value) ? [[start, start + value.length]] : [];
  });
}

export function assignedSecrets(place: Cursor): Span[] {
  const spans = passwordArguments(place.text);
  for (const { 0: setting, groups = {}, index } of place.text.matchAll(SETTING)) {
    const start = index + setting.length;
    const rest = place.text.slice(start);
    const [opening = "", firstWord = ""] = /^["']?([^\s"';&]*)/.exec(rest) ?? [];
    if (!isSecretSetting(groups.flag ?? groups.name ?? "", firstWord)) continue;
    const [value = ""] = (groups.colon ? MEMBER : valuePattern(place, index)).exec(rest) ?? [];
    spans.push([start, start + Math.max(value.length, opening.length)]);
  }
  return spans;
}
