// Review sessions: who met, and the verdicts they gave on decisions.
export const recordKind = {
  name: "session",
  location: { dir: ".", match: "^S-[0-9]{3,}-.+\\.md$" },
  format: "markdown-front-matter",
  schema: { id: "urn:intentius:chant:session:1", path: "session.schema.json" },
  idField: "id",
  stateField: "state",
  states: ["open", "closed"],
  closedStates: ["closed"],
  session: {
    verdicts: "verdicts",
    seal: "closed_digest",
    subjects: { kind: "../decisions/decision.kind.mjs" },
    openedRev: "opened_rev",
    closedRev: "closed_rev",
    closedOn: "closed",
  },
};
