import { crate, member, packages, reached, reasons, repository } from "./support.ts";

test.each([
  ["readme", "", "README.md"],
  ["readme", 'readme = "docs/crates.md"', "docs/crates.md"],
  ["license-file", 'license-file = "LICENSE"', "LICENSE"],
])("a crate reads the %s that it inherits: %s", async (key, table, file) => {
  const workspace = packages({
    "Cargo.toml": `[workspace.package]\n${table}`,
    "a/Cargo.toml": crate("a", `${key}.workspace = true`),
    "b/Cargo.toml": crate("b"),
  });
  expect(await reached(workspace, file)).toEqual(["a"]);
});

test("a crate whose target stands outside it reads the modules beside that file", async () => {
  const workspace = packages({
    "a/Cargo.toml": crate("a", '[[bin]]\npath = "../b/src/main.rs"'),
    "b/Cargo.toml": crate("b"),
  });
  expect(await reached(workspace, "b/src/module.rs")).toEqual(["a", "b"]);
});

test("an inert file of a member at the root does not reach that member's dependants", async () => {
  const workspace = repository([member("top", { dir: "." }), member("a")], {
    "go.mod": "module top",
    "a/go.mod": "module a\nrequire top v1.0.0",
  });
  expect(await reached(workspace, "CHANGELOG.md")).toEqual(["top"]);
  expect(await reached(workspace, "docs/doc.go")).toEqual(["top", "a"]);
});

test("an import that is only the text of a string is none", async () => {
  const workspace = packages({
    "tsconfig.json": { compilerOptions: { paths: { "~/*": ["./*"] } } },
    "a/a.ts": 'export const code = [`é\nimport "~/lib";`, "require(\'~/lib\')"];',
    "b/b.ts": 'export const code = `é😀😀😀😀 ${await import("~/lib")}`;',
    "c/c.js": '`${ import("~/lib")',
    "lib/package.json": {},
  });
  expect(await reached(workspace, "lib/x")).toEqual(["b", "c", "lib"]);
});

test("a regular expression that matches paths reads none", async () => {
  const workspace = packages({
    "a/main.tf": 'locals { text = replace(var.text, "/from=../b/([a-z]+)/", "") }',
    "b/main.tf": "",
  });
  expect(await reached(workspace, "b/x")).toEqual(["b"]);
});

describe("a registry's package that uses one of the workspace", () => {
  const files = {
    "package.json": { private: true, workspaces: ["*"] },
    "app/package.json": { name: "app", dependencies: { preset: "1" } },
    "lib/package.json": { name: "lib" },
    "z/package.json": { name: "z", dependencies: { other: "1" } },
  };
  const npmLock = {
    packages: {
      app: { dependencies: { preset: "1" } },
      z: { dependencies: { other: "1" } },
      "node_modules/lib": { link: true, resolved: "lib" },
      "node_modules/preset": { dependencies: { plugin: "1" } },
      "node_modules/plugin": { peerDependencies: { lib: "*" } },
      "node_modules/other": {},
    },
  };
  const pnpmLock = `importers:
  app: { dependencies: { preset: { version: 1.0.0(lib@lib) } } }
  z: { dependencies: { other: { version: 1.0.0 } } }
packages: {}
snapshots:
  other@1.0.0: {}
  preset@1.0.0(lib@lib):
    dependencies:
      lib: link:lib
`;
  const yarnLock = `__metadata:
  version: 8

"app@workspace:app":
  resolution: "app@workspace:app"
  dependencies:
    preset: "npm:1"

"preset@npm:1":
  peerDependencies:
    lib: "*"
`;
  const classicLock = '# yarn lockfile v1\n\npreset@1:\n  version "1.0.0"\n  dependencies:\n    lib "^1"\n';
  const bunLock = `{
  "workspaces": { "app": { "name": "app", "dependencies": { "preset": "1" } }, },
  "packages": {
    "lib": ["lib@workspace:lib"],
    "app/preset": ["preset@1.0.0", "", { "dependencies": { "@x/plugin": "1" } }, ""],
    "@x/plugin": ["@x/plugin@1.0.0", "", { "peerDependencies": { "lib": "*" } }, ""],
  }
}`;

  test.each([
    ["package-lock.json", npmLock],
    ["pnpm-lock.yaml", pnpmLock],
    ["yarn.lock", yarnLock],
    ["yarn.lock", classicLock],
    ["bun.lock", bunLock],
  ])("carries a change to those that install it, by %s: %#", async (name, lock) => {
    expect(await reached(packages({ ...files, [name]: lock }), "lib/x")).toEqual(["app", "lib"]);
  });

  test("may be anywhere, if the lockfile can't be read", async () => {
    const workspace = packages({ ...files, "package-lock.json": '{ "link": true\n<<<<' });
    workspace.write({ "lib/x": "x" });
    expect((await reasons(workspace)).z).toMatchObject([
      { type: "unreadable", location: { file: "package-lock.json", line: 2 } },
    ]);
  });
});

describe("an MSBuild path", () => {
  const root = "<PropertyGroup><Root>$(MSBuildThisFileDirectory)</Root></PropertyGroup>";
  const compile = (path) => `<ItemGroup><Compile Include="${path}" /></ItemGroup>`;
  const property = (name, value, condition = "") =>
    `<PropertyGroup ${condition}><${name}>${value}</${name}></PropertyGroup>`;
  const build = (body) =>
    packages({
      "Directory.Build.props": `<Project>${root}</Project>`,
      "a/A.csproj": `<Project>${body}</Project>`,
      "b/B.csproj": "<Project />",
      "b/eng/more.props": `<Project>${compile("$(MSBuildThisFileDirectory)../src/x.cs")}</Project>`,
      "c/C.csproj": "<Project />",
    });

  test.each([
    ["of a property that is set later", compile("$(Dir)\\x.cs") + property("Dir", "$(Root)b\\src")],
    [
      "under either condition",
      property("Dir", "$(Root)b") +
        property("Dir", "$(Root)a", 'Condition="$(X)"') +
        compile("$(Dir)/src/*.cs"),
    ],
    ["of an unknown directory", compile("$(SolutionDir)b\\src\\x.cs")],
    ["with an unknown part", compile("$(Root)b/$(Platform)/x.cs")],
    ["of a function", compile("$([MSBuild]::NormalizePath('$(Root)', 'b', 'src', 'x.cs'))")],
    [
      "from a file above",
      compile("$([MSBuild]::GetDirectoryNameOfFileAbove($(ProjectDir), Directory.Build.props))/b/src/x.cs"),
    ],
    [
      "of a function that is not known",
      compile("$([System.IO.Path]::GetFullPath('$(Root)').Trim('/'))/b/src/x.cs"),
    ],
    ["in a setting", property("Key", "$(Root)b/src/x.cs")],
    ["in a command", '<Target Name="T"><Exec Command="gen &quot;$(Root)b/src/x.cs&quot; -v" /></Target>'],
    ["in an import of an unknown directory", '<Import Project="$(Eng)\\more.props" />'],
    ["in imports by wildcard", '<Import Project="$(Root)b/eng/*.props" />'],
  ])("%s is followed", async (_name, body) => {
    const workspace = build(body);
    expect(await reached(workspace, "b/src/x.cs")).toEqual(["a", "b"]);
    expect(await reached(workspace, "c/y.cs")).toEqual(["c"]);
  });

  test("to the settings above, by the SDK's name for them, is followed", async () => {
    const workspace = build(compile("$(Root)b/src/x.cs"));
    const above = "$([System.IO.Path]::Combine('..', '$(_DirectoryBuildPropsFile)'))";
    workspace.commit("Nest", {
      "a/Directory.Build.props": `<Project><Import Project="${above}" /></Project>`,
    });
    expect(await reached(workspace, "b/src/x.cs")).toEqual(["a", "b"]);
    expect(await reached(workspace, { "c/b/src/x.cs": "", "c/other.props": "" })).toEqual(["c"]);
  });

  test("that tells nothing makes its member affected", async () => {
    expect(await reached(build(compile("$(Sources)")), "c/y.cs")).toEqual(["a", "c"]);
  });

  test("of the SDK or the output leads nowhere", async () => {
    const start = '<ItemGroup><SourceRoot Include="$(Root)c/" /></ItemGroup>';
    const body = `${start}${compile("$(IntermediateOutputPath)y.cs")}<Import Project="$(MSBuildToolsPath)/more.props" />`;
    expect(await reached(build(body), { "c/y.cs": "", "b/src/x.cs": "" })).toEqual(["b", "c"]);
  });
});

test("a Maven path is filled with the properties of the project that inherits it", async () => {
  const pom = (name, rest) =>
    `<project><groupId>acme</groupId><artifactId>${name}</artifactId>${rest}</project>`;
  const child = (name, top) =>
    pom(name, `<parent><artifactId>top</artifactId></parent><properties><main>${top}</main></properties>`);
  const workspace = packages({
    "pom.xml": pom("top", "<build><directory>${main}/b/src/${kind}</directory></build>"),
    "a/pom.xml": child("a", "${project.basedir}/.."),
    "b/pom.xml": child("b", "${project.parent.basedir}"),
    "c/pom.xml": child("c", "${basedir}"),
  });
  expect(await reached(workspace, "b/src/x")).toEqual(["a", "b"]);
  expect(await reached(workspace, "b/other")).toEqual(["b"]);
});

describe("what the class of a Gradle plugin adds", () => {
  const plugin = (name, body) => ({
    [`logic/src/main/kotlin/${name}.kt`]: `class ${name} : Plugin<Project> { ${body} }`,
  });
  const registering = (id) => `plugins { \`kotlin-dsl\` }
    register("a") { id = ${id}\n implementationClass = "acme.Feature" }
    register("b") { id = "acme.outer"\n implementationClass = "Outer" }`;
  const files = {
    "settings.gradle.kts": 'includeBuild("logic")',
    "build.gradle.kts": "plugins {\n alias(libs.plugins.our.feature) apply false\n}",
    "gradle/libs.versions.toml": '[plugins]\nour-feature = { id = "acme.feature" }',
    "logic/settings.gradle.kts": "",
    "logic/build.gradle.kts": registering("libs.plugins.our.feature.get().pluginId"),
    ...plugin("Feature", "addLib()"),
    ...plugin("Outer", 'apply(plugin = "acme.feature")'),
    "logic/src/main/kotlin/Helpers.kt": 'internal fun Project.addLib() { api(project(":lib")) }',
    "a/build.gradle.kts": "plugins { alias(libs.plugins.our.feature) }",
    "b/build.gradle.kts": 'plugins { id("acme.outer") }',
    "c/build.gradle.kts": "",
    "lib/build.gradle.kts": "",
  };
  const members = ["a", "b", "c", "lib"].map((name) => member(name));

  test("counts for the projects that apply it", async () => {
    expect(await reached(repository(members, files), "lib/x")).toEqual(["a", "b", "lib"]);
  });

  test.each([
    ["its id is computed", { "logic/build.gradle.kts": registering("idOf(name)") }],
    ["a project computes what to apply", { "c/build.gradle.kts": 'apply(plugin = "acme.$kind")' }],
    ["a project looks it up", { "c/build.gradle.kts": 'pluginManager.apply(libs.findPlugin("x").get())' }],
    ["another catalog may name it", { "c/build.gradle.kts": "plugins { alias(tools.plugins.x) }" }],
    ["the root applies it", { "build.gradle.kts": 'subprojects { apply(plugin = "acme.outer") }' }],
  ])("counts for more if %s", async (_name, edit) => {
    expect(await reached(repository(members, { ...files, ...edit }), "lib/x")).toEqual([
      "a",
      "b",
      "c",
      "lib",
    ]);
  });
});
