import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A new key pair. `line` lists it for a principal in a signers file. */
export function makeKey(...type) {
  const file = join(mkdtempSync(join(tmpdir(), "key-")), "key");
  execFileSync("ssh-keygen", [
    "-q",
    "-N",
    "",
    "-C",
    "",
    "-f",
    file,
    "-t",
    ...(type.length ? type : ["ed25519"]),
  ]);
  const publicKey = readFileSync(`${file}.pub`, "utf8").trim();
  return {
    file,
    publicKey,
    line: (principal, options = "") => `${principal} ${options} ${publicKey}\n`,
    sign: (namespace, input) =>
      execFileSync("ssh-keygen", ["-q", "-Y", "sign", "-n", namespace, "-f", file], {
        input,
        encoding: "utf8",
      }),
  };
}

export function signedCommit(workspace, key, message, files = {}) {
  workspace.write(files);
  workspace.git("add", "--all");
  const signing = ["-c", "gpg.format=ssh", "-c", `user.signingkey=${key.file}`];
  workspace.git(...signing, "commit", "--quiet", "--allow-empty", "--gpg-sign", "--message", message);
  return workspace.git("rev-parse", "HEAD");
}
