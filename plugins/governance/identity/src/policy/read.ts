import type { GitHistory } from "chant-host/contracts/history";
import { ChantError, isChantError } from "chant-host/plugin";
import type { Plugin, Repository } from "chant-host/plugin";
import { normalisePrincipal, placeOf } from "chant-host/plugin-kit";
import type { TrustPolicy } from "../../contract.ts";
import { parseSigners } from "./signers.ts";

const TRUST_PATH = ".chant/trust.json";
const DEFAULT_SIGNERS_PATH = ".chant/allowed_signers";
const INVALID = "trust-policy-invalid";
const MAX_FILE_MIB = 4;

interface TrustFile {
  readonly signers?: string;
  readonly roles?: Readonly<Record<string, readonly string[]>>;
  readonly adopted?: TrustPolicy["adopted"];
}

/** Gives a file by its path from the git root, or null if it is absent. */
export type ReadFile = (path: string) => Promise<Buffer | null>;

export interface PolicyFiles {
  readonly policy: TrustPolicy;
  readonly signersText: string | null;
}

export function rotationPathOf({ signersPath }: Pick<TrustPolicy, "signersPath">): string {
  return `${signersPath}.rotation.json`;
}

export function filesAt(repository: Repository, commit: string): ReadFile {
  return async (path) => {
    const object = await repository.readObject(`${commit}:${path}`);
    return object?.type === "blob" ? object.content : null;
  };
}

/** A byte order mark stays, since a rotation's hash covers it. Too large a file fails with `code`. */
export async function readText(read: ReadFile, path: string, code: string): Promise<string | null> {
  const bytes = await read(path);
  if (bytes === null || bytes.length <= MAX_FILE_MIB * 1024 * 1024) return bytes?.toString() ?? null;
  throw new ChantError(code, `it is over ${MAX_FILE_MIB} MiB`, {
    location: { file: path, line: 1, column: 1 },
  });
}

function policyOf(file: TrustFile, signersText: string | null, problems: readonly string[]): TrustPolicy {
  const signersPath = file.signers ?? DEFAULT_SIGNERS_PATH;
  const roles = Object.entries(file.roles ?? {}).map(([role, names]) => [
    role,
    names.map(normalisePrincipal),
  ]);
  return {
    active: signersText !== null,
    signersPath,
    protectedPaths: [TRUST_PATH, signersPath, rotationPathOf({ signersPath })],
    ...parseSigners(signersText ?? ""),
    roles: Object.fromEntries(roles) as TrustPolicy["roles"],
    adopted: file.adopted ?? [],
    problems,
  };
}

export const NO_POLICY: TrustPolicy = policyOf({}, null, []);

async function readTrustFile(plugin: Plugin, read: ReadFile): Promise<TrustFile> {
  const text = await readText(read, TRUST_PATH, INVALID);
  if (text === null) return {};
  const options = { code: INVALID, validate: await plugin.validator("trust") };
  return plugin.json.parse<TrustFile>(TRUST_PATH, text, options).value;
}

export async function readPolicy(plugin: Plugin, read: ReadFile): Promise<PolicyFiles> {
  try {
    const file = await readTrustFile(plugin, read);
    const signersText = await readText(read, file.signers ?? DEFAULT_SIGNERS_PATH, INVALID);
    return { policy: policyOf(file, signersText, []), signersText };
  } catch (error) {
    if (!isChantError(error, INVALID)) throw error;
    const place = error.location ? placeOf(error.location) : TRUST_PATH;
    return { policy: policyOf({}, null, [`${place}: ${error.message}`]), signersText: null };
  }
}

/** The policy at a commit, or with `salvage` the last valid one on its first-parent line. */
export async function policyAt(
  plugin: Plugin,
  repository: GitHistory,
  commit: string,
  salvage = false,
): Promise<TrustPolicy> {
  const { policy } = await readPolicy(plugin, filesAt(repository, commit));
  if (!salvage || policy.problems.length === 0) return policy;
  const lastChange = await repository.walk([commit], {
    flags: ["-1", "--first-parent"],
    paths: [TRUST_PATH],
  });
  const [parent] = [...lastChange.values()].flat();
  return parent ? policyAt(plugin, repository, parent, true) : policy;
}
