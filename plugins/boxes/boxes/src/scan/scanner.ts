import type { Screen, Sighting } from "chant-host/contracts/secrets";
import type { SecretScanner, SecretSighting } from "../../contract.ts";

const MAX_BYTES = 1024 * 1024;

/** The first secret of each line. One that has no line is placed at the start. */
export function firstOfEachLine(sightings: readonly Sighting[]): SecretSighting[] {
  const placed = sightings.map(({ line, column, what }) => ({ line: line ?? 1, column: column ?? 1, what }));
  return placed.filter(({ line }, index) => line !== placed[index - 1]?.line);
}

export default function createScanner({ screen }: { readonly screen: Screen }): SecretScanner {
  return {
    maxBytes: MAX_BYTES,
    async scan(path, content) {
      if (content.length > MAX_BYTES || content.includes(0)) return [];
      return firstOfEachLine(await screen.scan(path, content));
    },
  };
}
