import type { Repository } from "chant-host/plugin";
import type { Checkout } from "../contract.ts";

export async function readCheckout(repository: Repository): Promise<Checkout> {
  async function ask(...args: string[]): Promise<string | null> {
    const { exitCode, stdout } = await repository.attempt(args);
    return exitCode === 0 ? stdout.toString().trim() : null;
  }

  const [branch, head, target] = await Promise.all([
    ask("branch", "--show-current"),
    ask("rev-parse", "--quiet", "--verify", "HEAD"),
    repository.base(),
  ]);
  const base = head && target && (await ask("merge-base", head, target.commit));
  return { branch: branch || null, head, base, baseFrom: target?.from ?? null };
}
