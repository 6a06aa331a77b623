import { generateKeyPairSync } from "node:crypto";
import { gzipSync } from "node:zlib";
import { expect, test } from "@jest/globals";
import { screenService } from "chant-host/contracts/secrets";
import { createTestWorkspace } from "chant-host/testing";
import { zipSync } from "fflate";
import { randomText, sha256, tokenOf } from "../../../../test/support/secrets.ts";

const HEX = "0123456789abcdef";
const RANDOM = randomText("value", 24);
const TOKEN = tokenOf("patterns");
const UUID = [8, 4, 4, 4, 12].map((length) => randomText(`uuid${length}`, length, HEX)).join("-");
const PEM = ["-----BEGIN RSA", "PRIVATE KEY-----"].join(" ");

const base64 = (text) => Buffer.from(text).toString("base64");
const listed = (variables) =>
  Object.entries(variables)
    .map(([name, value]) => `- name: ${name}\n  value: ${value}\n`)
    .join("");

const screen = await createTestWorkspace().host.resolve(screenService);

test.each([
  ...["ghs_", "github_pat_", "sk-", "sk-ant-api03-", "ftn_", "xoxb-"].map((prefix) => [
    "a.md",
    `Use ${prefix}${RANDOM}.`,
  ]),
  ["a.txt", `AKIA${RANDOM.slice(0, 16).toUpperCase()}`],
  ["key", `${PEM}\r\n${RANDOM}${RANDOM}\r\n`],
  ["a.json", `{ "k": "${PEM}\\n${RANDOM}${RANDOM}" }`],
  ["a.ts", `// was ${TOKEN}`],
  ["a.log", `\x1b[1mAKIA${RANDOM.slice(0, 16).toUpperCase()}\x1b[0m`],
  ["a.log", `{ password: \x1b[32m'${RANDOM}'\x1b[39m }`],
  ["a.log", `\0\0\0\x1b[31mghp_\x1b[m${TOKEN.slice(4)}`],
  ...["SECRET_KEY", "SECRET_KEY_BASE", "DB_PASS", "PGPASS", "GITLAB_PAT"].map((name) => [
    ".env",
    `${name}=hunter2`,
  ]),
  ["a.py", `SECRET_KEY = "${RANDOM}"`],
  ...Object.entries({
    Dockerfile: "FROM node\nENV DB_PASSWORD %",
    Makefile: "API_TOKEN ?= %",
    "db.js": "const password = process.env.DB_PASSWORD || '%'",
    "compose.yml": "url: ${DB_PASSWORD:-%}",
    "variables.tf": 'variable "db_password" {\n  type = string\n  default = "%"\n}',
    "folded.yml": "password: >-\n  %",
    "anchor.yml": "password: &pw %",
    "next-line.yml": "password:\r\n  %\r\n",
    "a.ipynb": '{"cells":[{"source":["api_key = \\"%\\"\\n"]}]}',
    "params.json": '[{"ParameterKey":"DBPassword","ParameterValue":"%"}]',
    "params.yml": "- ParameterKey: DBPassword\n  ParameterValue: %",
    "dsn.env": "DSN=app:%@tcp(db:3306)/x",
    "call.sh": "curl -s -u admin:% https://api.acme.io",
    "dump.sh": "mysqldump -u app -p% shop",
    "a.sql": "CREATE USER app WITH PASSWORD '%';",
    "redis.conf": "requirepass %",
    "several.env": "DB_PASSWORD_PROD=%",
  }).map(([path, text]) => [path, text.replace("%", RANDOM)]),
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
  ["a.ts", `({ secretKey: "${RANDOM}" })`],
  ["test/a.yaml", `password: ${RANDOM}`],
  ["values.yaml", `existingSecret: ${RANDOM}`],
  ["values.yaml", "client_secret: swordfish"],
  ["notes.txt", "DB_PASSWORD=tr0ub#4dor"],
  ["examples/.env", "# DB_PASSWORD=hunter2"],
  [".env", `AWS_SECRET_ACCESS_KEY=/${RANDOM}`],
  [".env", `MAPS_KEY=${RANDOM}`],
  ["a.sh", `curl -H "Authorization: Bearer ${RANDOM}" "$URL"`],
  ["a.sh", `login --password ${RANDOM} --quiet`],
  ["a.js", `fetch("https://api.internal/?api_key=${RANDOM}&page=1")`],
  ["settings.xml", "<server><password>hunter2</password></server>"],
  ["NuGet.config", '<add key="ClearTextPassword" value="hunter2" />'],
  ["a.php", "define('DB_PASSWORD', 'hunter2');"],
  ["secret.yaml", `kind: Secret\ndata:\n  url: ${base64("postgres://app:hunter2@db.internal/app")}`],
  [".pypirc", "[pypi]\nusername = me\npassword = hunter2"],
  [".git-credentials", "https://user:hunter2@localhost"],
  [".aws/credentials", `[default]\naws_secret_access_key = ${RANDOM}`],
  [".docker/config.json", `{ "auths": { "a": { "auth": "${base64("me:hunter2")}" } } }`],
  [".kube/config", `users:\n- user:\n    client-key-data: ${base64(`${PEM}\n${RANDOM}`)}`],
  [".ssh/id_ed25519", "any content"],
  ["id_rsa.bak", "any content"],
  ["release.jks", "\0\u0002"],
  ["tls.der", "0A\u0002\u0001\0"],
  ["config/master.key", randomText("rails", 32, HEX)],
  ["terraform.tfstate.backup", '{ "resources": [{ "instances": [{ "attributes": {} }] }] }'],
  [".settings.ini.swp", "b0VIM\0\0\0password=hunter2\0\0"],
])("a secret in %s, case %#", async (path, text) => {
  expect(await screen.scan(path, Buffer.from(text))).toHaveLength(1);
});

test.each([
  ["users.yml", "- user:\n    update_password: on_create\n- user:\n    update_password: always\n"],
  ["package.json", '{ "dependencies": {\n  "generate-password": "latest"\n} }'],
  ["nested.yml", "password:\n  secretKeyRef: db\n"],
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
  ["a.ts", `({ tokenPath: "${RANDOM}", secretKey: "db-login" })`],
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
  ["pod.yaml", listed({ MODEL_ID: "acme/tiny-3-1b", BUCKET: "acme-logs-2024", ZONE: "Rack1-A9Demo" })],
  ["pod.yaml", listed({ COMMIT: randomText("commit", 40, HEX), MINIO_ACCESS_KEY: "minio" })],
  ...[
    "secretName: db-login",
    "existingSecret: redis7",
    "existingSecretPasswordKey: redis-login",
    "secretKeyRef:\n  name: db\n  key: login",
    "imagePullSecret: regcred",
    "tlsSecret: shop-tls-7d9f8c6b5d",
    "secret: custom-ca",
    "TLS_SECRET=shop2",
    "API_TOKEN: ${{ secrets.API_TOKEN }}",
    "password: supersecret",
    "password: postgres",
    "# password: hunter2",
    `key: ${RANDOM}`,
    `PUBLIC_API_KEY=${RANDOM}`,
    `lease_token: ${UUID}`,
  ].map((line) => ["values.yaml", line]),
  ["test/config.yaml", "password: hunter2"],
  [".env.example", "DB_PASSWORD=hunter2"],
  ["README.md", `${PEM}\n${RANDOM}${RANDOM}\n...\n`],
  ["a.js", `risk${["sk", RANDOM].join("-")}`],
  [".npmrc", "//registry.example.com/:_authToken=${NPM_TOKEN}\nsave-exact=true"],
  [".kube/config", "users:\n- name: me\n  user:\n    client-key: /home/me/client.key"],
  ["truststore.jks", "\0\u0002"],
  ["id_rsa.pub", "ssh-rsa AAAA"],
  ["empty.tfstate", '{ "version": 4, "resources": [] }'],
  ["a.bin", "\0\0password=hunter2\0\0"],
])("no secret in %s, case %#", async (path, text) => {
  expect(await screen.scan(path, Buffer.from(text))).toEqual([]);
});

test.each([
  ["a Google key", `AIza${randomText("a", 35)}`],
  ["a PyPI token", `pypi-AgE${randomText("b", 90)}`],
  ["a SendGrid key", `SG.${randomText("c", 22)}.${randomText("d", 43)}`],
  ["a Vault token", `hvs.${randomText("e", 95)}`],
  ["a DigitalOcean token", `dop_v1_${randomText("f", 64, HEX)}`],
  ["a signed JSON web token", `eyJ${randomText("g", 17)}.eyJ${randomText("h", 60)}.${randomText("i", 43)}`],
])("%s is known in prose, and its hash is of the whole of it", async (what, value) => {
  expect(await screen.scan("a.md", Buffer.from(`Use ${value} here.`))).toEqual([
    { line: 1, column: 5, what, sha256: sha256(value) },
  ]);
});

test("a private key has one hash however it is written, and another key has another", async () => {
  const newKey = () => generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
  const hashOf = async (text) => (await screen.scan("a", Buffer.from(text)))[0].sha256;
  const key = newKey();
  for (const written of [JSON.stringify(key), key.replaceAll("\n", "\r\n    ")])
    expect(await hashOf(written)).toBe(await hashOf(key));
  expect(await hashOf(newKey())).not.toBe(await hashOf(key));
});

const pemOf = (...args) => generateKeyPairSync(...args).privateKey.export({ type: "pkcs8", format: "pem" });
const KEYS = [pemOf("ed25519"), pemOf("rsa", { modulusLength: 1024 })];
const eachLine = (write) => (key) => key.trimEnd().split("\n").map(write).join("\n");
const wrapped = (text) => base64(text).replaceAll(/.{76}/g, "$&\n");

test.each([
  ["timestamps", eachLine((line, n) => `2031-01-04T11:00:0${n}.123Z ${line}`)],
  ["a service's name, among other lines", eachLine((line) => `web-1  | ${line}\ndb-1   | waiting...`)],
  ["dots", eachLine((line) => `[10%] ... ${line}`)],
  [
    "its fields in a list",
    (key) => JSON.stringify(key.split("\n").toSpliced(1, 0, "Proc-Type: 4,ENCRYPTED")),
  ],
  ["line numbers", eachLine((line, n) => `     ${n + 1}\t${line}`)],
  ["a diff's minus signs", eachLine((line) => `-${line}`)],
  ["colours", eachLine((line) => `\x1b[36mweb |\x1b[0m${line}`)],
  ["JSON lines", eachLine((line) => JSON.stringify({ log: `${line}\n`, id: sha256("container") }))],
  ["base64", (key) => `SSH_KEY_B64=${base64(key)}`],
  ["base64, as a Kubernetes Secret", (key) => `kind: Secret\ndata:\n  tls.key: ${base64(key)}\n`],
  ["wrapped base64 with timestamps", (key) => eachLine((line) => `11:00:00 ${line}`)(wrapped(key))],
  ...[0, 1, 2, 40].map((pad) => [
    `a JSON file in base64, ${pad} bytes on`,
    (key) => `ACCOUNT=${base64(JSON.stringify({ pad: " ".repeat(pad), key }))}`,
  ]),
  ["gzip and base64", (key) => `  key.gz: ${gzipSync(key).toString("base64")}`],
  ["base64 twice", (key) => `BLOB=${base64(base64(key))}`],
  [
    "base64 three times, wrapped",
    (key) => [1, 2, 3].reduce((text) => base64(text).replaceAll(/.{76}/g, "$&\n"), key),
  ],
  [
    "a kubeconfig in base64",
    (key) => `CONFIG=${base64(`users:\n- user:\n    client-key-data: ${base64(key)}\n`)}`,
  ],
])("a private key is found with %s, and no two share a hash", async (_name, write) => {
  const found = await Promise.all(KEYS.map((key) => screen.scan("a.log", Buffer.from(write(key)))));
  expect(found).toMatchObject([[{ what: "a private key" }], [{ what: "a private key" }]]);
  expect(found[0][0].sha256).not.toBe(found[1][0].sha256);
});

test.each([
  ["a certificate in base64", `CA=${base64(KEYS[1].replaceAll("PRIVATE KEY", "CERTIFICATE"))}`],
  ["a header in base64", `HEADER=${base64(`${PEM}\n...`)}`],
  ["a masked key", eachLine((line) => `11:00:00 ${line.startsWith("-") ? line : "***"}`)(KEYS[1])],
  ["a manual's key", ` * ${PEM}\n * ${randomText("line", 64)}\n * ...\n * -----END`],
  ["a header beside hashes", `no ${PEM} in\n${`${sha256("a")} file\n`.repeat(5)}-----END`],
])("%s is no private key", async (_name, text) => {
  expect(await screen.scan("a.log", Buffer.from(text))).toEqual([]);
});

test.each([
  ["after a colour", "\x1b[32m", `${TOKEN}\x1b[0m`],
  ["that is highlighted in part", "\x1b[01;31m\x1b[K", TOKEN.replace("_", "_\x1b[m\x1b[K")],
  ["that is highlighted almost to its end", "\x1b[1m", `${TOKEN.slice(0, -4)}\x1b[m${TOKEN.slice(-4)}`],
  ["between words", "token\x1b[1m", `${TOKEN}\x1b[0mexpires`],
  ["after a colour in JSON", '"\\u001b[32m', TOKEN],
  ["after a reset by tput", "\x1b[m\x1b(B", TOKEN],
])("a token %s is found whole, in its place", async (_name, before, rest) => {
  expect(await screen.scan("a.log", Buffer.from(`\n${before}${rest}`))).toEqual([
    { line: 2, column: before.length + 1, what: "a GitHub token", sha256: sha256(TOKEN) },
  ]);
});

const wide = (text) => Buffer.from(text, "utf16le");
const LINE = `\nKEY=${TOKEN}\n`;

test.each([
  ["UTF-16", wide(`\uFEFF${LINE}`), 2],
  ["big-endian UTF-16", wide(`\uFEFF${LINE}`).swap16(), 2],
  ["UTF-16 with no mark", wide(LINE), 2],
  ["UTF-16 after UTF-8", Buffer.concat([Buffer.from("A=1\n"), wide(LINE)]), 3],
  ["UTF-8 after UTF-16", Buffer.concat([wide("\uFEFFPORT=80"), Buffer.from(LINE)]), 2],
  ["a database", Buffer.from(`SQLite\0\0\0github${TOKEN}\0`), null],
  ["gzip", gzipSync(LINE), null],
  ["zip", Buffer.from(zipSync({ "dir/a": Buffer.from(LINE.repeat(9)) })), null],
  ["a gzip that is cut short", gzipSync(LINE + randomText("rest", 9000)).subarray(0, -100), null],
  ["a gzip of two parts", Buffer.concat([gzipSync("none"), gzipSync(LINE)]), null],
  ["a large gzip", gzipSync(`${"\n".repeat(2 ** 26)}${LINE}`, { level: 1 }), null],
  [
    "a zip, after a large file",
    Buffer.from(zipSync({ log: new Uint8Array(2 ** 25), a: [Buffer.from(LINE), { level: 0 }] })),
    null,
  ],
])("a token is found in %s", async (_name, content, line) => {
  const [first] = await screen.scan("file", content);
  expect(first).toMatchObject({ line, what: "a GitHub token", sha256: sha256(TOKEN) });
});

test("a password that is not ASCII is found in UTF-16", async () => {
  expect(await screen.scan(".env", wide("\uFEFFDB_PASSWORD=пароль_42"))).toMatchObject([{ line: 1 }]);
});

test.each([2 ** 20 - 20, 2 ** 20 + 2 ** 16 - 30, 2 ** 21 + 500])(
  "a token at byte %i of a long file is found once, and whole",
  async (offset) => {
    const content = Buffer.from(`${"\n".repeat(offset)}${TOKEN}`.padEnd(3 * 2 ** 20, "\n"));
    expect(await screen.scan("a", content)).toEqual([
      { line: offset + 1, column: 1, what: "a GitHub token", sha256: sha256(TOKEN) },
    ]);
  },
);

test("a kubeconfig's token is found in base64, and other text there passes", async () => {
  const found = (kind) => {
    const text = `apiVersion: v1\nkind: ${kind}\nusers:\n- user:\n    token: ${randomText("kube", 48)}\n`;
    return screen.scan("ci.env", Buffer.from(`CLUSTER=${base64(text)}`));
  };
  expect([await found("Config"), await found("Other")]).toMatchObject([[{ line: 1 }], []]);
});
