import { gate, Op, phase, releasePlan, releaseRecord, shell, sourceArchive } from "@intentius/chant/op";

const tar = sourceArchive("../site", { id: "tar" });
const plan = releasePlan({
  id: "plan",
  component: "site",
  env: "prod",
  gitSha: tar.out.commit,
  content: { tar: tar.out.digest },
});

export default Op({
  name: "release",
  overview: "Put the site live",
  labels: { Env: "prod" },
  phases: [
    phase("Prepare", [tar, plan]),
    phase("Approve", [gate("ship", { plan: plan.out.digest, timeout: "12h" })]),
    phase("Go", [
      shell('mkdir -p dist/live && tar -xf "$ARCHIVE" -C dist/live', { env: { ARCHIVE: tar.out.archive } }),
      releaseRecord({ plan: plan.out.file, approval: { op: "release", gate: "ship" }, actor: "ci" }),
    ]),
  ],
});
