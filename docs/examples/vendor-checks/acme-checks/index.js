import { appendFile } from "node:fs/promises";
import { resolve } from "node:path";
import { checksFinishedEvent } from "chant-host/contracts/checks";
import { defineField, definePlugin } from "chant-host/plugin";

const acmeField = defineField("/members/*/x-acme");

export default definePlugin((register, { options, cwd }) => {
  register.check("WSP901", function* ({ workspace }) {
    const { length } = workspace.members;
    if (length <= options.maxMembers) return;
    yield {
      pointer: "/members",
      part: "key",
      message: `${length} members is over the limit of ${options.maxMembers}`,
    };
  });

  register.check("WSP902", function* ({ workspace }) {
    for (const member of workspace.members) {
      if (workspace.value(acmeField, member)) continue;
      const edit = { op: "set", pointer: `${member.pointer}/x-acme`, value: { owner: options.defaultOwner } };
      yield {
        entry: member,
        message: `member "${member.name}" has no owner`,
        fix: options.defaultOwner ? [edit] : [],
      };
    }
  });

  register.on(checksFinishedEvent, async ({ workspace, ok }) => {
    if (options.log)
      await appendFile(resolve(cwd, options.log), `${workspace} ${ok ? "passed" : "failed"}\n`);
  });
});
