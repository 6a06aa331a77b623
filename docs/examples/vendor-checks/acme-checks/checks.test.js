import { test } from "node:test";
import { testCheck } from "chant-host/testing";

const plugin = new URL(".", import.meta.url);
const member = (name) => ({ name, dir: name, kind: "design" });
const owned = { ...member("a"), "x-acme": { owner: "platform" } };
const two = { members: [member("a"), member("b")] };

testCheck(test, "WSP901", {
  plugin,
  passing: [{ name: "at the limit", options: { maxMembers: 2 }, declaration: two }],
  failing: [
    { name: "over it", options: { maxMembers: 1 }, declaration: two, findings: [{ message: /limit of 1/ }] },
  ],
});

testCheck(test, "WSP902", {
  plugin,
  passing: [{ name: "an owner", declaration: { members: [owned] } }],
  failing: [
    {
      name: "none, which --fix mends",
      options: { defaultOwner: "platform" },
      declaration: { members: [member("a")] },
      findings: [{ entity: "a" }],
      fixed: { members: [owned] },
    },
  ],
});
