// Ships the working tree. Run it here with the person's principal in CHANT_SHIP_BY.
import {
  activity,
  gate,
  Op,
  phase,
  releasePlan,
  releaseRecord,
  shell,
  sourceArchive,
} from "@intentius/chant/op";

const staged = activity("shipCommit", {}, { id: "staged" });
const archive = sourceArchive("../app", { id: "archive", ref: staged.out.commit });
const plan = releasePlan({
  id: "plan",
  component: "app",
  env: "box",
  gitSha: staged.out.commit,
  content: { archive: archive.out.digest },
});

// Each release has a directory of its own, and dist/site links to the one that is served.
const unpack = 'mkdir -p "dist/sites/$COMMIT" && tar -xf "$ARCHIVE" -C "dist/sites/$COMMIT"';
const serve = 'ln -sfn "sites/$COMMIT" dist/site';

export default Op({
  name: "release",
  overview: "Commit the working tree, and put it on the box's site",
  labels: { Env: "box" },
  phases: [
    phase("Prepare", [staged, archive, plan]),
    phase("Approve", [gate("ship", { plan: plan.out.digest })]),
    phase("Ship", [
      activity("shipLand", { commit: staged.out.commit }),
      shell(`${unpack} && ${serve}`, { env: { ARCHIVE: archive.out.archive, COMMIT: staged.out.commit } }),
      releaseRecord({ plan: plan.out.file, approval: { op: "release", gate: "ship" }, actor: staged.out.by }),
    ]),
  ],
});
