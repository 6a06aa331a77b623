import { couldBeSecret, looksRandom } from "./values.ts";

const CONNECTION_STRING =
  /\b(?:Server|Data Source|Host|User I[dD]|Uid|Database)=[^\n"']{0,300}; ?(?:Password|Pwd|PWD)=(?<password>[^;"'\s]+)/dg;

/** Files that exist to hold passwords, each in a syntax of its own. */
const LOGIN_FILES: readonly (readonly [name: RegExp, entry: RegExp])[] = [
  [/(?:^|\/)[._]netrc$/, /\bpassword\s+(?<password>\S+)/dg],
  [/(?:^|\/)(?:\.pgpass|pgpass\.conf)$/, /^(?!#)(?:[^:\n]*:){4}(?<password>\S+)/dgm],
];

/** Where each password of a connection string or login file starts. If `loose`, only one that looks random counts. */
export function* loginPasswordsIn(path: string, text: string, loose: boolean): Generator<number> {
  const entries = LOGIN_FILES.filter(([name]) => name.test(path)).map(([, entry]) => entry);
  for (const pattern of [CONNECTION_STRING, ...entries]) {
    for (const { groups, indices, index } of text.matchAll(pattern)) {
      const password = groups?.password ?? "";
      if (couldBeSecret(password) && (!loose || looksRandom(password)))
        yield indices?.groups?.password?.[0] ?? index;
    }
  }
}
