/** The same bytes with every line ending replaced. Latin-1 keeps the other bytes as they are. */
export function withLineEndings(bytes: Buffer, ending: "\n" | "\r\n"): Buffer {
  return Buffer.from(bytes.toString("latin1").replaceAll(/\r?\n/g, ending), "latin1");
}
