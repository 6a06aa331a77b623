function endingIn(extensions: string): RegExp {
  return new RegExp(String.raw`\.(?:${extensions.trim().split(/\s+/).join("|")})$`, "i");
}

export const PROSE = endingIn("md markdown mdx txt htm html rst");

/** Files in which a value with no quotes is a name or an expression, and no literal. */
export const PROGRAM = endingIn(`
  js jsx cjs mjs ts tsx cts mts flow coffee vue svelte astro
  json jsonc json5 map toml tf hcl nix proto graphql gql sql
  py pyi rb go rs java kt kts scala cs c h cc cpp hpp swift php dart lua ex exs pl`);

export const TEST = /[._](?:test|spec)\.\w+$|(?:^|\/)test_[^/]+$/;
