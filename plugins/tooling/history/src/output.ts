import { Change, parentCountOf } from "chant-host/plugin-kit/git";

/** Git's output under `-z`. Everything is found by its position, so no text can pass for anything else. */
export class Output {
  readonly #bytes: string;
  #at = 0;

  constructor(output: Buffer) {
    this.#bytes = output.toString("latin1");
  }

  get isRead(): boolean {
    return this.#at >= this.#bytes.length;
  }

  field(): string {
    const start = this.#at;
    const end = this.#bytes.indexOf("\0", start);
    if (end < 0) throw new Error("git's output ends inside a field");
    this.#at = end + 1;
    return this.#bytes.slice(start, end);
  }

  /** Those that stand next. */
  changes(): Change[] {
    const changes: Change[] = [];
    if (this.#bytes[this.#at] === "\n") this.#at += 1;
    while (this.#bytes[this.#at] === ":") {
      const line = this.field();
      const parents = parentCountOf(line);
      const earlierNames = parents > 1 || /[RC]\d+$/.test(line) ? parents : 0;
      const names = [this.field()];
      while (names.length <= earlierNames) names.push(this.field());
      changes.push(new Change(line, names));
    }
    return changes;
  }
}
