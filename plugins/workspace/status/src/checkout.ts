import type { GitHistory } from "chant-host/contracts/history";
import { currentBranch, tipOf } from "chant-host/plugin-kit/git";
import type { Checkout } from "../contract.ts";

export async function readCheckout(repository: GitHistory): Promise<Checkout> {
  const [branch, head, target] = await Promise.all([
    currentBranch(repository),
    tipOf(repository, "HEAD"),
    repository.base(),
  ]);
  const base = head && target && (await repository.commonAncestor(head, target.commit));
  return { branch, head, base, baseFrom: target?.from ?? null };
}
