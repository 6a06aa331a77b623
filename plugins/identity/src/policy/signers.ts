import { normalisePrincipal } from "@chant-host/lib/principals";
import type { DroppedLine, Signer } from "../../contract.ts";
import { fingerprintOf, isKeyType } from "../ssh/public-key.ts";
import { wireString } from "../ssh/wire.ts";

const WORD = /(?:"[^"]*"|[^\s"])+/g;
const NAMESPACES_OPTION = /^namespaces=(?:"([^"]*)"|([^",]*))$/i;
const NOT_UTF8 = "it is not UTF-8; save the file in that encoding";

export interface SignersFile {
  readonly signers: readonly Signer[];
  readonly dropped: readonly DroppedLine[];
}

/** The signer on a line, or why the line can't be used. */
function parseLine(text: string, line: number): Signer | string {
  if (text.includes("\r"))
    return "it holds several lines that end in CR alone; save the file with LF or CRLF";
  if (text.includes("\0")) return NOT_UTF8;
  const [names = "", ...words] = text.match(WORD) ?? [];
  const keyIndex = words.findIndex(isKeyType);
  if (keyIndex < 0) return "it has no key of a known type";
  const [keyType = "", key = ""] = words.slice(keyIndex);

  const options = words.slice(0, keyIndex).join(" ");
  const option = NAMESPACES_OPTION.exec(options);
  if (options !== "" && !option) return `only the option namespaces is accepted, and it has ${options}`;
  if (names.includes("\uFFFD")) return NOT_UTF8;
  if (/[*?!]/.test(names)) return "a principal is a pattern";

  const blob = Buffer.from(key, "base64");
  if (blob.indexOf(wireString(keyType)) !== 0) return `its key is not of type ${keyType}`;
  const principals = names.replaceAll('"', "").split(",").map(normalisePrincipal).filter(Boolean);
  if (principals.length === 0) return "it names no principal";
  const namespaces = (option?.[1] ?? option?.[2])?.split(",") ?? null;
  return { line, principals, namespaces, keyType, key, fingerprint: fingerprintOf(blob) };
}

/** Reads OpenSSH's allowed_signers format. A line with a restriction that we would not honour is dropped whole. */
export function parseSigners(text: string): SignersFile {
  const signers: Signer[] = [];
  const dropped: DroppedLine[] = [];
  for (const [index, raw] of text.split("\n").entries()) {
    const content = raw.trim();
    if (content === "" || /^#[^\r]*$/.test(content)) continue;
    const parsed = parseLine(content, index + 1);
    if (typeof parsed === "string") dropped.push({ line: index + 1, reason: parsed });
    else signers.push(parsed);
  }
  return { signers, dropped };
}

function matchesPattern(pattern: string, namespace: string): boolean {
  const escaped = pattern.replaceAll(/[^\w*?]/g, "\\$&");
  return new RegExp(`^${escaped.replaceAll(/\*+/g, ".*").replaceAll("?", ".")}$`).test(namespace);
}

function signsIn({ namespaces }: Signer, namespace: string): boolean {
  if (namespaces === null) return true;
  const matching = namespaces.filter((pattern) => matchesPattern(pattern.replace(/^!/, ""), namespace));
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith("!"));
}

/** The principals for whom a key may sign in a namespace. */
export function principalsOfKey(
  signers: readonly Signer[],
  fingerprint: string,
  namespace: string,
): string[] {
  return signers
    .filter((signer) => signer.fingerprint === fingerprint && signsIn(signer, namespace))
    .flatMap((signer) => signer.principals);
}

export function isListed(signers: readonly Signer[], principal: string): boolean {
  const name = normalisePrincipal(principal);
  return signers.some(({ principals }) => principals.includes(name));
}
