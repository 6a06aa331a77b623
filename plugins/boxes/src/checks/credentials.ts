import { coded } from "@chant-host/lib/coded-finding";
import type { CheckContext, Finding } from "chant-host/plugin";
import { secretScannerService } from "../../contract.ts";
import { boxFiles } from "../scan/box-files.ts";

export default async function checkCredentials(context: CheckContext): Promise<Finding[]> {
  const scanner = await context.plugin.resolve(secretScannerService);
  const findings: Finding[] = [];
  for await (const { member, path, content } of boxFiles(context)) {
    for (const { line, column, what } of await scanner.scan(path, content)) {
      findings.push(
        coded("box-credential-declared", {
          entry: member,
          location: { file: path, line, column },
          message: `box "${member.name}" holds ${what}. Rotate it, and reach the service through a broker`,
          // The file may be the declaration, which reporters would quote.
          detail: "",
        }),
      );
    }
  }
  return findings;
}
