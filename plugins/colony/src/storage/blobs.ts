import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { v7 as uuid, validate as isUuid } from "uuid";

/** Large bodies and pointed-at turns are `<id>.json`, and attachments are `<id>.bin`. */
export class Blobs {
  constructor(private readonly directory: string) {}

  write(content: string | Uint8Array, extension: "json" | "bin"): string {
    const id = uuid();
    const file = join(this.directory, `${id}.${extension}`);
    mkdirSync(this.directory, { recursive: true });
    writeFileSync(`${file}.new`, content);
    renameSync(`${file}.new`, file);
    return id;
  }

  text(id: string): string {
    return readFileSync(this.#fileOf(id), "utf8");
  }

  async bytes(id: string, signal?: AbortSignal): Promise<Buffer> {
    return readFile(this.#fileOf(id), { signal });
  }

  #fileOf(id: string): string {
    const candidates = isUuid(id)
      ? ["json", "bin"].map((extension) => join(this.directory, `${id}.${extension}`))
      : [];
    const file = candidates.find((candidate) => existsSync(candidate));
    if (!file) throw new Error(`there is no blob ${id}`);
    return file;
  }
}
