import fc from "fast-check";
import { expect, test } from "vitest";
import { isPerson } from "../../src/extract/metadata/authors/names.ts";
import { findDate } from "../../src/extract/metadata/date-text/find-date.ts";
import { fingerprint } from "../../src/extract/metadata/fingerprint.ts";
import { tokensOf } from "../../src/extract/metadata/titles/tokens.ts";
import { BEYOND_ASCII_WORDS, essence, piecesOf, UNSPACED_SCRIPT, wordsOf } from "../../src/extract/words.ts";

const everyCharacter = Array.from({ length: 0x32400 }, (_, code) => String.fromCodePoint(code));

test("the quick tests of a character's range pass over no letter, digit or unspaced sign", () => {
  const plain = everyCharacter.filter((character) => !BEYOND_ASCII_WORDS.test(character));
  expect(plain.filter((character) => /[\p{L}\p{M}\p{N}]/u.test(character)).join("")).toMatch(/^[\dA-Za-z]{62}$/);
  const unspaced = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;
  expect(everyCharacter.filter((character) => unspaced.test(character) !== UNSPACED_SCRIPT.test(character))).toEqual(
    [],
  );
});

test("a text has the same words whether or not a sign beyond ASCII follows it", () => {
  const texts = fc.string({ unit: fc.constantFrom(..."aZ9_ '’–.-\u00a0\u200b"), maxLength: 20 });
  const property = fc.property(texts, (text) => {
    for (const read of [essence, piecesOf, wordsOf, tokensOf]) expect(read(text)).toEqual(read(`${text}©`));
  });
  fc.assert(property);
});

test.each([
  ["Ann O’Lee", true],
  ["Émile van Dijk", true],
  ["Ann and Bo", false],
  ["Émile écrit", false],
])("%s is a person's name: %s", (text, expected) => {
  expect(isPerson(text)).toBe(expected);
});

test.each([
  ["POSTED ON THE 5TH OF MARCH, 2024 AT 9:30 PM CET", "2024-03-05T21:30:00+01:00"],
  ["İSTANBUL, 5 NİSAN 2024 09:30", "2024-04-05T09:30:00"],
  ["MARCH 5TH, 2024, or 2024-01-01", "2024-03-05"],
])("a date in capitals is read: %s", (text, date) => {
  expect(findDate(text)).toBe(date);
});

test("a text's fingerprint never changes, since items are stored with it", () => {
  expect(fingerprint("The committee met on Tuesday to talk about the lighthouse.")).toBe("10d202a4c74acc9c");
});
