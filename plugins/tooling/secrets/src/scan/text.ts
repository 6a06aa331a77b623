import type { Bytes } from "chant-host/plugin-kit";

/** A stretch of some content, as text. */
export interface TextWindow {
  readonly text: string;
  readonly isBinary: boolean;
  readonly linesAbove: number;
  /** A match that starts outside these offsets may be cut short here, and is whole in another window. */
  readonly from: number;
  readonly to: number;
}

const WINDOW_BYTES = 1024 * 1024;
/** At three bytes a character, this still spans both margins. */
const OVERLAP_BYTES = 64 * 1024;
const START_MARGIN = 1000;
const END_MARGIN = 16_000;

/** ASCII in UTF-16 with no byte order mark, such as what PowerShell's `>>` appends to a UTF-8 file. */
const WIDE_RUN = /\0?(?:[\t-~]\0){4,}/g;
/** With the escape character, since one zero byte makes a coloured log binary. */
// eslint-disable-next-line no-control-regex
const PRINTABLE_RUN = /[\t\x1b -~]{10,}/g;

type Decoded = Pick<TextWindow, "text" | "isBinary">;

function decodeUtf16(bytes: Buffer, isBigEndian: boolean): Decoded {
  const pairs = Buffer.from(bytes.subarray(0, bytes.length - (bytes.length % 2)));
  return { text: (isBigEndian ? pairs.swap16() : pairs).toString("utf16le"), isBinary: false };
}

/** Binary content gives each of its printable runs as a line. */
function decodeBytes(bytes: Buffer): Decoded {
  if (!bytes.includes(0)) return { text: bytes.toString(), isBinary: false };
  const narrow = bytes.toString("latin1").replaceAll(WIDE_RUN, (run) => run.replaceAll("\0", ""));
  const isBinary = narrow.includes("\0");
  return { text: isBinary ? (narrow.match(PRINTABLE_RUN) ?? []).join("\n") : narrow, isBinary };
}

/** A byte order mark does not vouch for what was appended later, so such content is read both ways. */
function decodersOf(content: Bytes): ((bytes: Buffer) => Decoded)[] {
  const mark = content.subarray(0, 2).toString("hex");
  if (mark !== "fffe" && mark !== "feff") return [decodeBytes];
  return [(bytes) => decodeUtf16(bytes, mark === "feff"), decodeBytes];
}

/** Overlapping windows that are small enough to search, whatever the content's size and encoding. */
export function* windowsOf(content: Bytes): Generator<TextWindow> {
  for (const decode of decodersOf(content)) {
    let linesAbove = 0;
    for (let start = 0; ; start += WINDOW_BYTES) {
      const end = start + WINDOW_BYTES + OVERLAP_BYTES;
      const bytes = content.subarray(start, end);
      const { text, isBinary } = decode(bytes);
      const from = start === 0 ? 0 : START_MARGIN;
      const to = end >= content.length ? text.length : text.length - END_MARGIN;
      // Binary content may have too little text for margins.
      const range = isBinary ? { from: 0, to: text.length } : { from, to };
      yield { text: text.replace(/^\uFEFF/, ""), isBinary, linesAbove, ...range };
      if (end >= content.length) break;
      if (!isBinary) linesAbove += decode(bytes.subarray(0, WINDOW_BYTES)).text.split("\n").length - 1;
    }
  }
}
