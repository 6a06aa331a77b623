import { inject } from "chant-host/plugin";
import type { Base, CommandResult, Style } from "chant-host/plugin";
import { count, table } from "chant-host/plugin-kit";
import type { TrustPolicy } from "../../contract.ts";
import { describeBreak } from "../policy/history.ts";
import { readBase, services } from "./at-base.ts";
import type { Services } from "./at-base.ts";

interface SignersDocument extends Pick<TrustPolicy, "active" | "signers" | "dropped" | "roles" | "problems"> {
  readonly base: Base;
  readonly path: string;
  readonly version: number | null;
  readonly threshold: number | null;
  /** A null version is a deletion of the file. */
  readonly history: readonly { commit: string; version: number | null; threshold: number | null }[];
}

function signersText(document: SignersDocument, style: Style): string {
  const { path, base, signers, roles, version, threshold } = document;
  const rows = signers.flatMap(({ principals, fingerprint, namespaces }) =>
    principals.map((principal) => {
      const held = Object.keys(roles).filter((role) => roles[role]?.includes(principal));
      return [principal, fingerprint, namespaces?.join(",") ?? "any", held.join(",")];
    }),
  );
  const summary = document.active
    ? `${path} at ${base.from}: version ${version}, ${count(signers.length, "key")}, threshold ${threshold}`
    : `No signers are in force at ${base.from}, so nothing is attested.`;
  return [
    ...(rows.length > 0 ? [table(style, ["PRINCIPAL", "KEY", "NAMESPACES", "ROLES"], rows), ""] : []),
    ...document.dropped.map(({ line, reason }) => style.yellow(`${path}:${line} is ignored: ${reason}`)),
    ...document.problems.map((problem) => style.red(problem)),
    summary,
  ].join("\n");
}

async function signers(injected: Services): Promise<CommandResult<SignersDocument>> {
  const { base, trust, history, set } = await readBase(injected);
  const { active, signersPath: path, signers, dropped, roles, problems } = trust.policy;
  const data: SignersDocument = {
    base,
    active,
    path,
    version: set?.version ?? null,
    threshold: set?.threshold ?? null,
    signers,
    dropped,
    roles,
    history: history.epochs.map((epoch) => ({
      commit: epoch.commit,
      version: epoch.set?.version ?? null,
      threshold: epoch.set?.threshold ?? null,
    })),
    problems: history.broken ? [...problems, describeBreak(history.broken)] : problems,
  };
  return { data, text: (style) => signersText(data, style), exitCode: data.problems.length > 0 ? 1 : 0 };
}

export default inject(services, signers);
