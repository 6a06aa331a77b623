import type { CheckContext, Finding, Member } from "chant-host/plugin";
import { coded, SourceText } from "chant-host/plugin-kit";
import { boxField } from "../../contract.ts";
import type { Capability } from "../../contract.ts";
import { boxFiles } from "../scan/box-files.ts";

const LEXICON = "@intentius/chant-lexicon-fountain";
const SOURCE_FILE = /\.[cm]?[jt]sx?$/;

function isCallback({ name, broker, scope = [] }: Capability): boolean {
  return name === "fountain-callback" && broker === "fountain" && scope.includes("owner");
}

export default async function checkFountainCallback(context: CheckContext): Promise<Finding[]> {
  const findings = new Map<Member, Finding>();
  for await (const { member, path, content } of boxFiles(context, SOURCE_FILE)) {
    const isDeclared = context.workspace.value(boxField, member)?.capabilities?.some(isCallback);
    if (isDeclared || findings.has(member)) continue;
    const source = content.subarray(0, content.length);
    if (!source.includes(LEXICON)) continue;
    const { findCall } = await import("../scan/find-call.ts");
    const location = findCall(new SourceText(path, new TextDecoder().decode(source)), LEXICON, "Box");
    if (!location) continue;
    const message = `"${member.name}" builds a fountain Box, whose sandbox gets a callback token, and does not declare fountain-callback`;
    findings.set(member, coded("box-fountain-callback-undeclared", { entry: member, location, message }));
  }
  return [...findings.values()];
}
