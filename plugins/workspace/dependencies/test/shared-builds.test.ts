import { describe, expect, test } from "@jest/globals";
import { member, packages, reached, repository } from "./support.ts";

describe("under go.work", () => {
  const files = {
    "go.work": "use (\n./app\n./plain\n./tool\n)",
    "app/go.mod": "module app\nrequire x.org/dep v1.0.0",
    "plain/go.mod": "module plain",
    "tool/go.mod": "module tool",
  };
  const tool = (line) => ({ "tool/go.mod": `module tool\n${line}` });

  test.each([
    ["adds a replace", "", "replace x.org/dep => x.org/fork v1.0.0"],
    ["drops a replace", "replace x.org/dep => x.org/fork v1.0.0", ""],
    ["lowers the version that won", "require x.org/dep v1.1.0", "require x.org/dep v1.0.0"],
    ["excludes a version", "", "exclude x.org/dep v1.0.0"],
  ])("a module that %s reaches those that use a module from outside", async (_name, before, after) => {
    expect(await reached(packages({ ...files, ...tool(before) }), tool(after))).toEqual(["app", "tool"]);
  });

  test("a directory that one module puts in place of another's dependency reaches its importers", async () => {
    const workspace = packages({
      ...files,
      ...tool("replace x.org/dep => ../fork"),
      "plain/p.go": 'import "x.org/dep/sub"',
      "fork/go.mod": "module x.org/fork",
    });
    expect(await reached(workspace, "fork/f.go")).toEqual(["app", "plain", "tool", "fork"]);
  });
});

describe("Gradle", () => {
  const build = (files) =>
    repository(
      ["app", "lib", "other"].map((name) => member(name)),
      {
        "settings.gradle.kts": 'include(":app", ":lib", ":other")',
        ...Object.fromEntries(["app", "lib", "other"].map((name) => [`${name}/build.gradle.kts`, ""])),
        ...files,
      },
    );

  test.each([
    "dependencies { rootProject.subprojects.forEach { implementation(it) } }",
    "val all = rootProject\n  .allprojects.filter { it != project }\ndependencies { all.forEach { api(it) } }",
    "dependencies { parent!!.childProjects.values.forEach { p -> api(p) } }",
    "dependencies {\n rootProject.subprojects { api(this) }\n}",
    "tasks.jar { from(rootProject.subprojects.map { it.tasks.jar }) }",
  ])("a project that goes through the others may need each: %s", async (script) => {
    expect(await reached(build({ "app/build.gradle.kts": script }), "lib/x")).toEqual(["app", "lib"]);
  });

  test.each([
    'subprojects.forEach { p ->\n p.dependencies.add("api", project(":lib"))\n}',
    'val lib = project(":lib")\nsubprojects { dependencies { api(lib) } }',
  ])("what the root gives to each project counts for each: %s", async (script) => {
    expect(await reached(build({ "build.gradle.kts": script }), "lib/x")).toEqual(["app", "lib", "other"]);
  });

  test("a script that configures a neighbour reaches it", async () => {
    const script = 'project(":app").dependencies.add("api", project(":lib"))';
    const workspace = build({ "other/build.gradle.kts": script });
    expect(await reached(workspace, "lib/x")).toEqual(["app", "lib", "other"]);
    expect(await reached(workspace, { "other/build.gradle.kts": `${script}\n` })).toContain("app");
  });

  test("a project may need the root, by its variable", async () => {
    const workspace = repository([member("top", { dir: "." }), member("app")], {
      "settings.gradle": "include 'app'",
      "src/A.java": "",
      "app/build.gradle": "dependencies {\n implementation rootProject\n}",
    });
    expect(await reached(workspace, "src/A.java")).toEqual(["top", "app"]);
  });

  test.each([
    ['dependencies { add("dokka", project(":lib")) }', ["lib"]],
    ["dependencies { rootProject.subprojects.forEach { dokka(it) } }", ["lib"]],
    ['fun Project.use() = api(project(":lib"))\nsubprojects { use() }', ["app", "lib", "other"]],
  ])("a plugin that only the root applies counts for those it configures: %s", async (plugin, expected) => {
    const workspace = build({
      "build.gradle.kts": 'plugins { id("acme.docs") }',
      "buildSrc/build.gradle.kts": "",
      "buildSrc/src/main/kotlin/acme.docs.gradle.kts": plugin,
    });
    expect(await reached(workspace, "lib/x")).toEqual(expected);
  });
});

describe("coordinates in the configuration of a Maven parent's plugin", () => {
  const pom = (name, rest) =>
    `<project><groupId>g</groupId><artifactId>${name}</artifactId>${rest}</project>`;
  const reactor = (inherited, development) => {
    const setting = "<configuration><bom><artifactId>bom</artifactId></bom></configuration>";
    const plugin = `<plugin><artifactId>maker</artifactId><inherited>${inherited}</inherited>${setting}</plugin>`;
    const members = [member("core"), member("bom")];
    const boundaries = [{ from: "core", never: "bom", development }];
    const files = {
      "pom.xml": pom("top", `<build><plugins>${plugin}</plugins></build>`),
      "core/pom.xml": pom("core", "<parent><artifactId>top</artifactId></parent>"),
      "bom/pom.xml": pom("bom", ""),
    };
    return repository(members, files, { declaration: { members, "x-dependencies": { boundaries } } });
  };
  const crosses = async (workspace) => (await workspace.chant("workspace check")).stdout.includes("WSP411");

  test("are for development in its children", async () => {
    expect(await reached(reactor(true, true), "bom/x")).toEqual(["core", "bom"]);
    expect([await crosses(reactor(true, true)), await crosses(reactor(true, false))]).toEqual([true, false]);
  });

  test("are nothing to children that don't inherit the plugin", async () => {
    const workspace = reactor(false, true);
    expect(await reached(workspace, "bom/x")).toEqual(["bom"]);
    expect(await crosses(workspace)).toBe(false);
    expect((await workspace.chant("workspace why core bom")).exitCode).toBe(1);
  });
});

describe("Python", () => {
  const projects = (files, prefix = "") => {
    const names = ["app", "lib", "other"];
    const manifests = names.map((name) => [
      `${prefix}${name}/pyproject.toml`,
      `[project]\nname = "my-${name}"`,
    ]);
    const members = names.map((name) => member(name, { dir: prefix + name }));
    return repository(members, {
      ...Object.fromEntries(manifests),
      [`${prefix}app/tests/t.py`]: "",
      ...files,
    });
  };

  test.each(["-e lib", "--editable=lib[extra]", '-e "lib"', "-e ${ROOT}/lib"])(
    "%s is a path from any directory above",
    async (line) => {
      const workspace = projects({ "py/app/requirements/test.txt": line }, "py/");
      expect(await reached(workspace, "py/lib/x.py")).toEqual(["app", "lib"]);
    },
  );

  test.each([
    ["its directory", "[testenv:a]\nchange_dir = app\ndeps =\n  -e {toxinidir}/lib\n  -e {toxinidir}/app"],
    ["its name", "[testenv:py3-app]\ndeps = my-lib"],
    [
      "its factors",
      `[tox]\nenvlist = py3{12,13}-{a,o}\n[testenv]\ndeps =\n  py312-!o: -r {toxinidir}/pins.txt
commands =\n  a: pytest {posargs:app/tests}\n  o: pytest other`,
    ],
    [
      "a variable",
      `[base]\ndeps = ./lib\n[testenv:a]\nsetenv = DIR = app\ndeps = {[base]deps}\ncommands = pytest {env:DIR}`,
    ],
    ["a command", "[testenv]\ncommands_pre = a: pip install -e {toxinidir}/lib\nchangedir = a: app/tests"],
  ])("what a tox environment installs counts for the project that it tests, by %s", async (_name, text) => {
    const lint = "\n[testenv:types]\ndeps =\n  ./app\n  ./lib\n  ./other\ncommands = mypy app lib other";
    const workspace = projects({ "tox.ini": text + lint, "pins.txt": "-e lib" });
    expect(await reached(workspace, "lib/x.py")).toEqual(["app", "lib"]);
    expect(await reached(workspace, "app/x.py")).toEqual(["app"]);
  });

  const toml = (prefix) => `[${prefix}env.base]\ndeps = ["-e {tox_root}/lib"]
[${prefix}env.a]\ndeps = [{ replace = "ref", env = "base", key = "deps", extend = true }]
commands = [["pytest", { replace = "posargs", default = ["app/tests"], extend = true }]]`;

  test.each([
    ["tox.toml", toml("")],
    ["pyproject.toml", toml("tool.tox.")],
    ["pyproject.toml", '[tool.tox]\nlegacy_tox_ini = """\n  [testenv:app]\n  deps =\n    ./lib\n"""'],
  ])("tox is also read from %s: %#", async (file, text) => {
    expect(await reached(projects({ [file]: text }), "lib/x.py")).toEqual(["app", "lib"]);
  });

  const nox = (body, head = "") => `import nox\n${head}\n@nox.session(\n    python="3.12",\n)\n${body}
@nox.session\ndef lint(session):\n    session.install("ruff")\n    session.run("ruff", "app", "lib", "other")\n`;
  const hatch = (prefix) => `[${prefix}envs.default]\ndependencies = ["my-lib @ {root:uri}/lib"]
[${prefix}envs.a.scripts]\nrun = "pytest {args:app/tests}"
[${prefix}envs.lint]\ndetached = true\nscripts.run = "ruff app lib other"`;

  test.each([
    ["noxfile.py", nox('def a(s):\n    s.install("-e", "lib")\n    s.run("pytest", "app")')],
    ["noxfile.py", nox('def test_app(s):\n    # "other"\n    s.install("my-lib[extra]>=1")')],
    ["noxfile.py", nox('def a(s):\n    s.install("-r", "pins.txt")\n    s.chdir("app")')],
    [
      "noxfile.py",
      nox('def a(s):\n    setup(s)\n    s.chdir("app")', 'def setup(s):\n    s.install("./lib")'),
    ],
    ["hatch.toml", hatch("")],
    ["pyproject.toml", hatch("tool.hatch.")],
    ["hatch.toml", '[envs.app]\nworkspace.members = [{ path = "lib" }]'],
    [
      "pyproject.toml",
      '[dependency-groups]\ng = ["my-lib"]\n[tool.hatch.envs.app]\ndependency-groups = ["g"]',
    ],
  ])("what %s installs counts for the project that it names: %#", async (file, text) => {
    const workspace = projects({ [file]: text, "pins.txt": "-e lib" });
    expect(await reached(workspace, "lib/x.py")).toEqual(["app", "lib"]);
    expect(await reached(workspace, "app/x.py")).toEqual(["app"]);
  });

  test.each([
    [
      "a computed directory",
      'def test_app(s):\n    s.install("./lib")\n    s.chdir(s.posargs[0])',
      ["app", "lib", "other"],
    ],
    ["a constant", 'def a(s):\n    s.install(*NEEDS)\n    s.run("pytest", "app")', ["app", "lib"]],
    [
      "tests with no place",
      'def a(s):\n    s.install("./lib")\n    s.run("pytest")',
      ["app", "lib", "other"],
    ],
  ])("a nox session is taken widely: %s", async (_name, body, expected) => {
    const workspace = projects({ "noxfile.py": nox(body, 'NEEDS = [\n    "./lib",\n]') });
    expect(await reached(workspace, "lib/x.py")).toEqual(expected);
    expect(await reached(workspace, { "noxfile.py": "import nox" })).toEqual(["app", "lib", "other"]);
  });
});

test.each([
  ["import ci.setup", "ci.setup.prepare"],
  ["from ci import setup as s", "s.prepare"],
  ["from ci.setup import prepare as ready", "ready"],
])("a nox session installs what its helper does: %s", async (statement, helper) => {
  const workspace = repository(
    ["app", "lib", "other"].map((name) => member(name)),
    {
      ...Object.fromEntries(
        ["app", "lib", "other"].map((name) => [`${name}/pyproject.toml`, `[project]\nname = "${name}"`]),
      ),
      "ci/setup.py": "from .common import prepare",
      "ci/common.py": 'def prepare(session):\n    session.install("./lib")\n',
      "noxfile.py": `${statement}\n\n@nox.session\ndef unit(session):\n    ${helper}(session)\n    session.run("pytest", "app")\n`,
    },
  );
  expect(await reached(workspace, "lib/x.py")).toEqual(["app", "lib"]);
});
