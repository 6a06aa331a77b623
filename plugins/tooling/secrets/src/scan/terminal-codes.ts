/**
 * A terminal's control sequence, such as a colour. JSON, shells, `cat -v` and syslog each spell out its first
 * character in their own way.
 */
// eslint-disable-next-line no-control-regex
const CODE = /(?:\x1b|\\{1,4}(?:u001[bB]|x1[bB]|033|e)|\^\[|#033)(?:\[[\d;:?]{0,40}[A-Za-z]|\(B)/g;
/** Far quicker to look for, since it starts with a fixed character. */
// eslint-disable-next-line no-control-regex
const ANY_CODE = /\[(?<=(?:\x1b|\\(?:u001[bB]|x1[bB]|033|e)|\^\[|#033)\[)/;

export interface WithoutCodes {
  /** As a terminal shows it, so that a value is whole though a part of it is highlighted. */
  readonly shown: string;
  /** For each offset in `shown`, the one in the original. */
  readonly origins: Uint32Array;
  /** With spaces for the codes, since a code may be all that parts a token from the word beside it. */
  readonly spaced: string;
}

/** Null if the text has none. */
export function withoutCodes(text: string): WithoutCodes | null {
  if (!ANY_CODE.test(text)) return null;
  const origins = new Uint32Array(text.length);
  let [from, length] = [0, 0];
  const keepUpTo = (end: number): void => {
    while (from < end) origins[length++] = from++;
  };
  const spaced = text.replaceAll(CODE, (code: string, offset: number) => {
    keepUpTo(offset);
    from += code.length;
    return " ".repeat(code.length);
  });
  keepUpTo(text.length);
  return { shown: text.replaceAll(CODE, ""), origins, spaced };
}
