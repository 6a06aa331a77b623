/** A form of secret that is known by sight, wherever it stands. */
export interface Shape {
  /** A noun phrase, such as "a GitHub token". */
  readonly what: string;
  /** With the `g` flag. */
  readonly pattern: RegExp;
  /** Matches that only stand in for a secret. */
  readonly except?: RegExp;
}

/** What manuals write in place of the random part. */
const FILLER = /[_-](?:x{4,}|X{4,})$|EXAMPLE$|[_-](?:your|YOUR)[_-]|Token|[a-z]0{8,}$/;

/** It starts a word, also after an escaped line break. Looking back only once the prefix is found is many times faster. */
function token(what: string, prefix: string, rest: string, except = FILLER): Shape {
  return { what, pattern: new RegExp(String.raw`${prefix}(?<=(?:\b|\\[nrt])${prefix})${rest}`, "g"), except };
}

const PEM_HEADER = "-----BEGIN [A-Z ]{0,40}PRIVATE KEY(?: BLOCK)?-----";
const LINE_BREAK = String.raw`(?:\r?\n|(?:\\r)?\\n)`;
const LONG_BODY = String.raw`(?:[\s"'+,]|\\[rn]){0,80}(?:Proc-Type:|[A-Za-z0-9+/]{32})`;
const BODY_LINE = String.raw`${LINE_BREAK}[A-Za-z0-9+/=]+${LINE_BREAK}`;

export const SHAPES: readonly Shape[] = [
  token("an AWS access key", "AKIA", String.raw`(?<!\+AKIA)[A-Z0-9]{16}\b(?!\+)`),
  token("a GitHub token", "gh[posur]_", "[A-Za-z0-9]{20,}"),
  token("a GitHub token", "github_pat_", "[A-Za-z0-9_]{20,}"),
  // A run of lower-case words is a CSS class or the like.
  token("an API key", "sk-", "(?<!-sk-)[A-Za-z0-9_-]{20,}", /^sk(?:[_-]+[a-z]{1,15}\d?){2,}$|[_-][xX]{4,}$/),
  token("a GitLab token", "glpat-", "[A-Za-z0-9_-]{20,}"),
  token("an npm token", "npm_", String.raw`[A-Za-z0-9]{36}\b`),
  token("a Stripe key", "[sr]k_live_", "[A-Za-z0-9]{20,}"),
  token("a Fountain token", "ftn_", "[A-Za-z0-9]{16,}"),
  token("a Slack token", "xox[baprs]-", "[A-Za-z0-9-]{10,}"),
  // Code that reads keys names the header too, so a body must follow.
  {
    what: "a private key",
    pattern: new RegExp(`${PEM_HEADER}(?:${LONG_BODY}|${BODY_LINE})`, "g"),
    except: /-(?:\s|\\[rn])+[xX]{4}/,
  },
];
