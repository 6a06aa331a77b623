/** Programs have passes and patterns too, so these count only in settings, or with a random value. */
const WEAK_ENDING = "secret[_-]key(?:_base)?|(?<![a-z])(?:pat|pwd|(?:pg|db)?pass(?:phrase)?)";
const STRONG_ENDING = "token|secret|passw(?:or)?d|credentials?|(?:api|private|access)[_-]?key|authorization";

export const CREDENTIAL_ENDING: string = `(?:${STRONG_ENDING}|${WEAK_ENDING})`;

const CREDENTIAL_NAME = new RegExp(`${CREDENTIAL_ENDING}$`, "i");
const WEAK_NAME = new RegExp(`(?:${WEAK_ENDING})$`, "i");

/** Parsers have tokens too, and `fetch` has credentials. */
const AMBIGUOUS_NAME = /(?:token|credentials?|authorization)$/i;
const QUALIFIED_NAME = /(?:api|auth|access|bearer|bot|refresh|session|github|gh|npm|slack|vault)[_-]?token$/i;
/** A name with a scope is a type, such as `AWS::IAM::AccessKey`. */
const PUBLIC_NAME = /public|publishable|::/i;
const ENVIRONMENT_NAME = /^[A-Z][A-Z0-9_]*$/;

const AUTH_SCHEME = /^(?:Bearer|Basic|token) +/i;
const REFERENCE = /^\$|\$[{(]|\{\{|^[<[{(]|^%.*%$|^%[(s]|^[@*&!#][A-Za-z_.:/-]+$/;
const COLOUR = /^#[\da-f]{3,8}$/i;
const LOCATOR = /^(?:[/~]|\.\.?\/|[a-z][a-z0-9+.-]*:\/\/|arn:)/i;
const DEPENDENCY = /^(?:[\^=>v]*\d+\.[\dx*]+|(?:npm|workspace|file|link|catalog|github):)/;
/** One capitalised word, as in a file of translations. */
const LABEL = /^[A-Z][a-z]+(?:-[A-Za-z][a-z]+)*[:?.]?$/;
/** What an ordinary program gives to a name such as `password`. */
const NOT_SECRETS = [LOCATOR, ENVIRONMENT_NAME, DEPENDENCY, COLOUR, LABEL];

const ONE_WORD = /^[^\s\p{Cc}]{4,}$/u;
const NOT_ASCII = /[^ -~]/;
/** A sentence in one of these has no spaces, and may hold a number. */
const UNSPACED_SCRIPT =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const WORDS_ONLY = /^[A-Za-z_.:/-]+$/;

/** A value made of words, one of which is among these, names or describes a secret. */
const TELLING_WORDS = new Set(
  `token tokens secret secrets password passwords passwd pass pwd key apikey credential credentials auth
   your my example sample dummy fake test placeholder redacted hidden changeme todo foo bar baz
   string boolean number object true false null none undefined required optional read write`.split(/\s+/),
);

function wordsOf(value: string): string[] {
  return value.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
}

function isStandIn(value: string): boolean {
  if (/^(.)\1+$|example|x{4}|\*{3}|\.{3}|…/iu.test(value) || "abcdefghijkl".startsWith(value)) return true;
  return WORDS_ONLY.test(value) && wordsOf(value).some((word) => TELLING_WORDS.has(word));
}

/** Digits in several places, or a long run with about as many capitals as not. Names and words seldom have either. */
export function looksRandom(value: string): boolean {
  if (!/^[\w+/=.~-]{12,}$/.test(value) || !/[A-Za-z]/.test(value)) return false;
  const capitals = value.replaceAll(/[^A-Z]/g, "").length / value.length;
  return /\d\D+\d|\d{4}/.test(value) || (value.length >= 20 && capitals > 0.3 && capitals < 0.7);
}

export function couldBeSecret(value: string): boolean {
  return ONE_WORD.test(value) && /[\p{L}\p{N}]/u.test(value) && !REFERENCE.test(value) && !isStandIn(value);
}

/** Such as `Contraseña` or `密码至少8位`. A digit or a symbol in a word marks a password. */
function mayBeTranslation(value: string): boolean {
  return NOT_ASCII.test(value) && (UNSPACED_SCRIPT.test(value) || !/[\d@#$%^&+=_~]/.test(value));
}

export interface Assignment {
  readonly name: string;
  readonly value: string;
  /** It may be no assignment, or a made-up one, so only a random-looking value counts. */
  readonly loose?: boolean;
  /** The name is one in a list of variables, where any random-looking value counts. */
  readonly listed?: boolean;
  /** It is in a file of settings, such as `.env`, and not in a program. */
  readonly setting?: boolean;
}

/** Whether a literal that is given to a name is a secret. */
export function isSecret({
  name,
  value: written,
  loose = false,
  listed = false,
  setting,
}: Assignment): boolean {
  const value = written.trim().replace(AUTH_SCHEME, "");
  if (!couldBeSecret(value) || NOT_SECRETS.some((form) => form.test(value))) return false;
  if (PUBLIC_NAME.test(name)) return false;
  const isVariable = ENVIRONMENT_NAME.test(name);
  if (mayBeTranslation(value) && !(isVariable && setting)) return false;
  if (!CREDENTIAL_NAME.test(name)) return listed && isVariable && looksRandom(value);
  // A person may choose a short word for a password, but no service issues one as a token.
  if (/token$/i.test(name) && /^[a-z]{1,7}$/.test(value)) return false;
  const isAmbiguous = AMBIGUOUS_NAME.test(name) && !QUALIFIED_NAME.test(name) && !isVariable;
  const isWeak = WEAK_NAME.test(name) && !(isVariable && setting);
  return loose || isAmbiguous || isWeak ? looksRandom(value) : true;
}
