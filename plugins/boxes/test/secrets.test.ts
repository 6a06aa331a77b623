import { join } from "node:path";
import { beforeAll, expect, test } from "@jest/globals";
import { secretScannerService } from "chant-host/contracts/boxes";
import { createTestWorkspace, testCheck } from "chant-host/testing";
import { ROOT } from "../../../test/support/project.ts";

// Put together here, so that this file holds nothing that a scanner would flag.
const RANDOM = ["q7Zr2LmX9v", "Kd4Tn8WbYc", "3Hs6"].join("");
const TOKEN = `ghp_${RANDOM}`;
const PEM = ["-----BEGIN RSA", "PRIVATE KEY-----"].join(" ");

let scanner;
beforeAll(async () => {
  scanner = await createTestWorkspace().host.resolve(secretScannerService);
});

test.each([
  ...["ghs_", "github_pat_", "sk-", "sk-ant-api03-", "ftn_", "xoxb-"].map((prefix) => [
    "a.md",
    `Use ${prefix}${RANDOM}.`,
  ]),
  ["a.txt", `AKIA${RANDOM.slice(0, 16).toUpperCase()}`],
  ["key", `${PEM}\r\n${RANDOM}${RANDOM}\r\n`],
  ["a.json", `{ "k": "${PEM}\\n${RANDOM}${RANDOM}" }`],
  ["a.ts", `// was ${TOKEN}`],
  ...["SECRET_KEY", "SECRET_KEY_BASE", "DB_PASS", "PGPASS", "GITLAB_PAT"].map((name) => [
    ".env",
    `${name}=hunter2`,
  ]),
  ["a.py", `SECRET_KEY = "${RANDOM}"`],
  ["a.md", ["sk", "live", RANDOM].join("_")],
  [".netrc", "machine a login me password hunter2"],
  ["home/.pgpass", "db:5432:*:me:hunter2"],
  ["a.json", '{ "db": "Server=x;User Id=sa;Password=hunter2;" }'],
  ["a.ts", `const url = \`\${host}?t=${TOKEN}\``],
  ["a.ts", 'connect({ dbPassword: "hunter2" })'],
  ["a.ts", 'const apiKey: string =\n  "swordfish";'],
  ["a.js", `fetch(url, { headers: { "x-api-key": "${RANDOM}" } })`],
  ["a.js", `headers.set("Authorization", "Bearer ${RANDOM}")`],
  ["a.ts", `vault({ key: "STRIPE", description: "Pays", value: "${RANDOM}" })`],
  ["a.py", "os.environ['DB_PASSWORD'] = '@dm1n-pa55'"],
  ["a.yaml", "env:\n  - name: DB_PASSWORD\n    value: hunter2"],
  [".env", "\uFEFFexport MAIL_API_KEY=abc123 # ours\r\n"],
  [".env", "DATABASE_URL=postgres://app:hunter2@db.internal:5432/app"],
  ["a.ts", 'connect("redis://:S@mmer@cache")'],
  ["a.yaml", "url: amqp://${USER}:Frühling@${HOST}"],
  ["a.md", `git clone https://ines:${RANDOM}@localhost/a.git`],
  [".env", "DB_PASSWORD=contraseña"],
  [".env", 'DB_PASSWORD="我的密码是这个"'],
  ["a.ts", 'connect({ password: "Größe2031" })'],
  ["a.yaml", "password: пароль_42"],
  [".npmrc", `//registry.example.com/:_authToken=${RANDOM}`],
])("a secret in %s: %s", async (path, text) => {
  expect(await scanner.scan(path, Buffer.from(text))).toHaveLength(1);
});

test.each([
  ["de.json", '{ "password": "Passwort", "showPassword": "Show" }'],
  ["es.json", '{ "PASSWORD": "Contraseña", "newPassword": "密码至少8位", "secret": "••••••" }'],
  ["ru.yml", "password: Пароль"],
  ...[
    "user:password@db",
    "app:${PW}@db",
    "app:%s@db",
    "app:<pw>@db",
    "pg:$PW@db",
    "guest:guest@mq",
    ":key_7890@vault",
    "username:hunter2@db",
    "app:hunter2@localhost",
    "db:8080?to=a@b.c",
    "db:5432/a@b",
  ].map((rest) => [".env", `URL=postgres://${rest}`]),
  ["a.md", "Such as postgres://scott:tiger@db/app"],
  ["a.ts", 'const resetPassword = "Reset";'],
  ["a.ts", `({ tokenPath: "${RANDOM}", secretKey: "${RANDOM}" })`],
  ...[
    "",
    "${X}",
    "$X",
    "{{ x }}",
    "op://a/b",
    "/run/x",
    "~/x",
    "MAIL_KEY",
    "<yours>",
    "db-password",
    "Wrong password",
  ].map((value) => ["a.ts", `({ password: "${value}" })`]),
  [
    "a.ts",
    'fetch(url, { credentials: "include" }); next({ token: "identifier" }); tag({ key: "env", value: "prod" })',
  ],
  ["a.ts", `text.startsWith("${PEM}")`],
  ["a.py", "password = read_it"],
  ["a.test.ts", 'logIn({ password: "peanuts" })'],
  ["a.css", ".sk-fading-circle-bounce-delay {}"],
  ["package.json", '{ "registry-auth-token": "^5.0.2" }'],
  ["ci.yml", "id-token: write\npersist-credentials: false\ntoken: ${{ github.token }}"],
  ["a.md", "password: hunter2"],
  ["a.bin", `\0${TOKEN}`],
])("no secret in %s: %s", async (path, text) => {
  expect(await scanner.scan(path, Buffer.from(text))).toEqual([]);
});

const boxAt = (dir, rest = {}) => ({ members: [{ name: "box", dir, kind: "design", box: {}, ...rest }] });
const declaration = boxAt("box");
const everywhere = {
  ".gitignore": ".env\n.cache\nvenv\n",
  ...Object.fromEntries(
    [".env", ".github/ci.yml", ".cache/x", "node_modules/x", "venv/x", "../outside"].map((path) => [
      `box/${path}`,
      `\n ${TOKEN}`,
    ]),
  ),
  "box/venv/pyvenv.cfg": "",
  "box/large.txt": `${TOKEN} `.repeat(40_000),
};
const pattern = {
  point: "boxes.secret-pattern",
  name: "acme",
  dataOnly: true,
  data: { what: "an Acme key", pattern: "acme-\\d{6}" },
};

testCheck(test, "WSP121", {
  passing: ["ajv", "simple-git", "@types/node"].map((name) => ({
    name: `the package ${name}`,
    declaration,
    copy: { box: join(ROOT, "node_modules", name) },
  })),
  failing: [
    {
      name: "dot-files, and dot-directories that git tracks",
      declaration,
      files: everywhere,
      git: true,
      findings: [{ file: "box/.env", line: 2, column: 2 }, { file: "box/.github/ci.yml" }],
    },
    {
      name: "at a revision",
      declaration,
      files: everywhere,
      git: true,
      input: { at: "HEAD" },
      findings: [{ file: "box/.github/ci.yml", code: "box-credential-declared" }],
    },
    {
      name: "a plugin's pattern",
      declaration,
      hostConfig: { plugins: { "./acme": true } },
      files: {
        "box/a.txt": "acme-123456",
        "acme/chant-plugin.json": { id: "acme", description: "Acme", api: "^1.0.0", contributes: [pattern] },
      },
      findings: [{ message: /an Acme key/ }],
    },
  ],
});

test.each(["stylish", "json", "sarif", "github"])(
  "%s never shows the value, even from the declaration",
  async (format) => {
    const workspace = createTestWorkspace({ declaration: boxAt(".", { "x-note": TOKEN }) });
    const { stdout, stderr } = await workspace.chant(`workspace check --format ${format}`);
    expect(stdout).toContain("WSP121");
    expect(stdout + stderr).not.toContain(RANDOM.slice(0, 6));
  },
);
