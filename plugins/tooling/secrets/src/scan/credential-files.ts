import { createHash } from "node:crypto";
import type { Bytes } from "chant-host/plugin-kit";
import type { Sighting } from "../../contract.ts";

const CHUNK_BYTES = 1024 * 1024;

interface CredentialFile {
  readonly what: string;
  readonly name: RegExp;
  /** What its first bytes must match, as Latin-1, where the name alone is not enough. */
  readonly start?: RegExp;
}

/** Files that are secret as a whole, and whose content no pattern would know. */
const CREDENTIAL_FILES: readonly CredentialFile[] = [
  { what: "an SSH key", name: /(?:^|\/)(?:id_(?:[rd]sa|ecdsa|ed25519)(?:_sk)?|ssh_host_\w+_key)$|\.ppk$/ },
  {
    what: "a key store",
    // A trust store holds only certificates, and every Android project has the same debug key.
    name: /(?<!trust[\w-]{0,12}|cacerts|debug)\.(?:jks|jceks|bks|keystore|p12|pfx|kdbx?|keytab)$/i,
    start: /\0/,
  },
  { what: "a key store", name: /(?:^|\/)(?:key[34]\.db|secring\.gpg|private-keys-v1\.d\/\w+\.key)$/ },
  // In DER, a sequence that starts with the version 0 or 1. A certificate starts with another sequence.
  // eslint-disable-next-line no-control-regex
  { what: "a private key", name: /\.(?:key|der|pk8|p8)$/i, start: /^0.{1,3}\x02\x01[\0\x01]/s },
  { what: "Terraform state", name: /\.tfstate(?:\.\d+)?$/, start: /"(?:attributes|value)":/ },
  { what: "saved logins", name: /(?:^|\/)logins\.json$/, start: /"encryptedPassword"/ },
  {
    what: "a token",
    name: /(?:^|\/)\.vault-token$|(?:^|\/)\.?vault[_-]pass(?:word)?(?:\.txt)?$/,
    start: /^[^#]/,
  },
  { what: "a Rails key", name: /(?:^|\/)(?:master|credentials\/\w+)\.key$/, start: /^[0-9a-f]{32}\s*$/ },
];

/** An exception for it holds until the file changes, line endings aside. */
export function wholeFileSighting(what: string, content: Bytes): Sighting {
  const hash = createHash("sha256");
  for (let start = 0; start < content.length; start += CHUNK_BYTES) {
    const chunk = content.subarray(start, start + CHUNK_BYTES).toString("latin1");
    hash.update(chunk.replaceAll("\r", ""), "latin1");
  }
  return { line: null, column: null, what, sha256: hash.digest("hex") };
}

/** Null unless one of the names is that of a credential file. */
export function credentialFile(names: readonly string[], content: Bytes): Sighting | null {
  const known = CREDENTIAL_FILES.find(
    ({ name, start }) =>
      names.some((path) => name.test(path)) &&
      (start?.test(content.subarray(0, CHUNK_BYTES).toString("latin1")) ?? true),
  );
  return known ? wholeFileSighting(known.what, content) : null;
}
