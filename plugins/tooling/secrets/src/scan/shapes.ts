import { matchesOf } from "./hit.ts";
import type { Hit } from "./hit.ts";
import { privateKeysIn } from "./private-keys.ts";
import { looksRandom } from "./values.ts";

/** A form of secret that a plugin adds. */
export interface Shape {
  /** A noun phrase, such as "a GitHub token". */
  readonly what: string;
  /** With the `g` flag. */
  readonly pattern: RegExp;
}

/** Tokens that are known by sight. Each pattern takes the whole token, and has no capturing group. */
const TOKENS: readonly (readonly [what: string, pattern: RegExp])[] = [
  ["an AWS access key", /A[KS]IA(?<![+/]....)[A-Z0-9]{16}(?![\w+])/],
  ["a GitHub token", /gh[posur]_[A-Za-z0-9]{20,}|github_pat_\w{20,}/],
  ["an API key", /sk-(?<!-sk-)[\w-]{20,}/],
  ["a GitLab token", /gl(?:pat|dt|rt|ptt|cbt|oas|agent)-[\w-]{20,}(?:\.\w+)*/],
  ["an npm token", /npm_[A-Za-z0-9]{36}\b/],
  ["a PyPI token", /pypi-AgE[\w-]{50,}/],
  ["a RubyGems key", /rubygems_[a-f0-9]{48}/],
  ["a Docker Hub token", /dckr_pat_[\w-]{27,}/],
  ["an Artifactory key", /AKCp[A-Za-z0-9]{69}\b/],
  ["a Stripe key", /[sr]k_live_[A-Za-z0-9]{20,}/],
  ["a Square token", /sq0(?:atp|csp)-[\w-]{22,}/],
  ["a Shopify token", /shp(?:at|ca|pa|ss)_[A-Za-z0-9]{32,}/],
  ["a Fountain token", /ftn_[A-Za-z0-9]{16,}/],
  ["a Slack token", /x(?:ox[abeoprs]|app)-[A-Za-z0-9-]{10,}/],
  ["a Slack webhook", /hooks\.slack\.com\/(?:services|workflows|triggers)\/[A-Za-z0-9/]{43,}/],
  ["a Google key", /AIza[\w-]{35}(?![\w+/-])|GOCSPX-[\w-]{28}|ya29\.[\w.-]{50,}/],
  ["a SendGrid key", /SG\.[\w-]{22}\.[\w-]{43}/],
  ["a Brevo key", /xkeysib-[a-f0-9]{64}-\w{16}/],
  ["a DigitalOcean token", /do[opr]_v1_[a-f0-9]{64}/],
  ["a Heroku key", /HRKU-[\w-]{36,}/],
  ["a Fly.io token", /fo1_[\w-]{43}|fm[12][ar]?_[A-Za-z0-9+/]{100,}/],
  ["a Databricks token", /dapi[a-f0-9]{32}\b/],
  ["a PlanetScale token", /pscale_(?:tkn|oauth|pw)_[\w=.-]{32,}/],
  ["a Pulumi token", /pul-[a-f0-9]{40}/],
  ["a Terraform token", /atlasv1\.[\w=-]{60,}/],
  ["a Vault token", /hv[sbr]\.[\w-]{24,}/],
  ["a Doppler token", /dp\.(?:pt|st|sa|ct)\.(?:[\w-]{1,40}\.)?[A-Za-z0-9]{40,}/],
  ["a 1Password token", /ops_eyJ[\w+/-]{100,}/],
  ["an age key", /AGE-SECRET-KEY-1[A-Z0-9]{58}/],
  ["a Grafana token", /glsa_[A-Za-z0-9]{32}_[a-fA-F0-9]{8}|glc_[A-Za-z0-9+/]{32,}/],
  ["a Sentry token", /sntry[su]_[\w+/=]{64,}/],
  ["a Dynatrace token", /dt0c01\.[A-Z0-9]{24}\.[A-Z0-9]{64}/],
  ["a Hugging Face token", /hf_[A-Za-z]{34}\b/],
  ["a Perplexity key", /pplx-[A-Za-z0-9]{48}/],
  ["a Linear key", /lin_api_[A-Za-z0-9]{40}/],
  ["a Notion token", /ntn_\d{11}[A-Za-z0-9]{35}/],
  ["a Postman key", /PMAK-[a-f0-9]{24}-[a-f0-9]{34}/],
  // Manuals copy the one whose subject is 1234567890.
  [
    "a signed JSON web token",
    /eyJ(?<![\w-]{4})[\w-]{10,500}\.eyJ(?!zdWIiOiIxMjM0NTY3ODkw)[\w-]{10,8000}\.[\w-]{20,}/,
  ],
];

/** One search finds them all. The group that matched says which it is. */
const ANY_TOKEN = new RegExp(TOKENS.map(([, { source }]) => `(${source})`).join("|"), "g");

/** What manuals write in place of the random part. A run of lower-case words is a CSS class or the like. */
const FILLER =
  /[xX]{8}|[_-][xX]{4,}$|EXAMPLE$|[_-](?:your|YOUR)[_-]|Token|0{12}|[a-z]0{8,}$|^[a-z]+(?:[_-]+[a-z]{1,15}\d?){2,}$/;

/** A token starts a word, also after an escaped line break or a URL's escape. */
const WORD_BEFORE = /\w$(?<!\\[nrt]|%[0-9A-F]{2})/;

const RETRIED_CHARACTERS = 256;

function* tokensIn(text: string, isBinary: boolean): Generator<Hit> {
  for (let from = 0; ;) {
    ANY_TOKEN.lastIndex = from;
    const match = ANY_TOKEN.exec(text);
    if (!match) return;
    const { 0: value, index: offset } = match;
    const startsWord = !WORD_BEFORE.test(text.slice(Math.max(offset - 3, 0), offset));
    // Binary formats run their fields together.
    const isToken = (startsWord || (isBinary && looksRandom(value))) && !FILLER.test(value);
    if (isToken) yield { offset, value, what: TOKENS[match.indexOf(value, 1) - 1]?.[0] ?? "a token" };
    // A token may start inside what was none. Looking only at its end keeps the search linear.
    from = offset + (isToken ? value.length : Math.max(value.length - RETRIED_CHARACTERS, 1));
  }
}

/** The secrets that are known by sight, wherever they stand. */
export function* shapesIn(text: string, isBinary: boolean, added: readonly Shape[]): Generator<Hit> {
  yield* tokensIn(text, isBinary);
  yield* privateKeysIn(text);
  for (const { what, pattern } of added) {
    for (const { 0: value, index: offset } of matchesOf(pattern, text))
      if (value) yield { offset, value, what };
  }
}
