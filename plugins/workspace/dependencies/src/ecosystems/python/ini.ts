const SECTION_OR_OPTION = /^\[(.+)\]|^([\w.-]+)[ \t]*[=:](.*(?:\r?\n(?:[ \t#;].*|(?=\r?\n)))*)/gm;

export interface IniOption {
  readonly section: string;
  readonly key: string;
  /** With the indented lines that follow it. */
  readonly value: string;
}

/** The options of a file as Python's configparser reads it. */
export function* optionsIn(text: string): Generator<IniOption> {
  let section = "";
  for (const [, header, key, value = ""] of text.matchAll(SECTION_OR_OPTION)) {
    section = header ?? section;
    if (key !== undefined) yield { section, key, value };
  }
}
