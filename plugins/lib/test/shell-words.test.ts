import { expect, test } from "@jest/globals";
import { splitCommand } from "../src/shell-words.ts";

test.each([
  [" a\tb\n c ", ["a", "b", "c"], null],
  [`a'b c'"d e" ''`, ["ab cd e", ""], null],
  [String.raw`a\ b "\n\"\$" '\' \|`, ["a b", String.raw`\n"$`, "\\", "|"], null],
  ["a | b", ["a", "|", "b"], "|"],
  [`'$A' "*" "$B"`, ["$A", "*", "$B"], "$"],
  ["~/bin/x", ["~/bin/x"], "~"],
])("%j", (line, words, shellSyntax) => {
  expect(splitCommand(line)).toEqual({ words, shellSyntax, unclosedQuote: null });
});

test("an unclosed quote is reported", () => {
  expect(splitCommand(String.raw`a "b\"`).unclosedQuote).toBe('"');
});
