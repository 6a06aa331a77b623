import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { ChantError, gitService, processesService } from "chant-host/plugin";
import type { Plugin } from "chant-host/plugin";
import type { Seal, Statement } from "../../contract.ts";
import { checkSignature } from "./signature.ts";

const LITERAL_KEY = /^(?:key::|(?=ssh-\S+ ))(.+)$/;

function failed(message: string, remedy: string): ChantError {
  return new ChantError("seal-failed", message, { remedy });
}

async function configuredKey(plugin: Plugin): Promise<string> {
  const repository = (await plugin.resolve(gitService)).open();
  const setting = async (name: string): Promise<string> =>
    (await repository.attempt(["config", "--get", name])).stdout.toString().trim();
  const [format, key] = await Promise.all([setting("gpg.format"), setting("user.signingkey")]);
  if (format === "ssh" && key !== "") return key;
  throw failed(
    "--sign names no key, and git has no ssh signing key",
    "Pass --sign <key file>, or set git's gpg.format to ssh and its user.signingkey.",
  );
}

/** `ssh-keygen` wants a file even for a public key whose private half the agent holds. */
async function withKeyFile(
  plugin: Plugin,
  key: string,
  use: (file: string) => Promise<string>,
): Promise<string> {
  const literal = LITERAL_KEY.exec(key)?.[1];
  if (literal === undefined) {
    const file = key.startsWith("~/") ? join(plugin.env.HOME ?? homedir(), key.slice(2)) : key;
    return use(resolve(plugin.cwd, file));
  }
  const directory = mkdtempSync(join(tmpdir(), "chant-key-"));
  try {
    writeFileSync(join(directory, "key.pub"), `${literal}\n`);
    return await use(join(directory, "key.pub"));
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

async function runKeygen(plugin: Plugin, { namespace, message }: Statement, file: string): Promise<string> {
  const processes = await plugin.resolve(processesService);
  const args = ["-q", "-Y", "sign", "-n", namespace, "-f", file];
  const result = await processes.run("ssh-keygen", args, { input: message, keepTerminal: true });
  if (result.exitCode === 0) return result.stdout;
  if (result.failure === "not-started")
    throw failed("ssh-keygen could not be started", "Install OpenSSH 8.2 or later, and put it on PATH.");
  throw failed(
    `ssh-keygen could not sign with ${file}: ${result.stderr.trim()}`,
    "Give a private key, or a public key that your ssh agent holds.",
  );
}

export default async function seal(plugin: Plugin, statement: Statement, key: string | true): Promise<Seal> {
  const chosen = key === true ? await configuredKey(plugin) : key;
  const signature = await withKeyFile(plugin, chosen, (file) => runKeygen(plugin, statement, file));
  const check = checkSignature(signature, statement.namespace, statement.message);
  if ("fingerprint" in check) return { signer: statement.principal, key: check.fingerprint, signature };
  throw failed(`the signature can't be used: ${check.problem}`, "Sign with an Ed25519, ECDSA or RSA key.");
}
