import { test } from "node:test";
import { testCheck } from "chant-host/testing";

const copy = { pack: new URL(".", import.meta.url) };
const declaration = { pins: [{ path: "pack" }], members: [{ name: "mail", dir: "mail", kind: "service" }] };

testCheck(test, "WSP005", {
  passing: [{ name: "a service", copy, declaration, files: { "mail/service.yaml": "" } }],
  failing: [
    { name: "an empty directory", copy, declaration, files: { "mail/": "" }, findings: [{ entity: "mail" }] },
  ],
});
