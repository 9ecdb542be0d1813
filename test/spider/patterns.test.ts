import fc from "fast-check";
import { expect, test } from "vitest";
import { Pattern } from "../../src/spider/pattern.ts";
import { parsePythonRegex, RegexSyntaxError } from "../../src/spider/python-regex.ts";
import { toNative } from "../../src/spider/regex-dialects.ts";

// Each answer is what Python's re.search gives.
test.each([
  [String.raw`/(?P<year>\d{4})/(?P=year)`, "/2024/2024", true],
  [String.raw`/(?P<year>\d{4})/(?P=year)`, "/2024/2025", false],
  ["(?i)/NEWS/", "/news/1", true],
  ["(?i:news)/Top", "NEWS/top", false],
  [String.raw`\Ahttps.*html\Z`, "https://a/b.html", true],
  ["^(?!.*tag).*news", "/news/tag/x", false],
  ["(?<=/)x{,2}$", "/xx", true],
  ["(?x) /a  /b  # comment", "/a/b", true],
  [String.raw`^\w+$`, "café", true],
  [String.raw`(?a)^\w+$`, "café", false],
  [String.raw`\-\/\_`, "-/_", true],
  ["[]a]", "]", true],
  ["a{", "a{", true],
  ["end$", "end\n", true],
  ["a++a", "aaa", false],
  ["(?>a+)b", "aab", true],
])("%s on %j is %s", (source, text, expected) => {
  expect(new Pattern(source).test(text)).toBe(expected);
});

test.each(["(", "a)", "[a", "*.html", "a**", String.raw`\q`, "(?P=missing)", "[z-a]", "a{3,1}"])(
  "%s is refused, as Python refuses it",
  (source) => {
    expect(() => new Pattern(source)).toThrow(RegexSyntaxError);
  },
);

test("nested repeats give their answer instead of running away", () => {
  expect(new Pattern("(a+)+$").test(`${"a".repeat(2000)}!`)).toBe(false);
});

test("a pattern in another script matches the percent-encoded URL", () => {
  expect(new Pattern("/économie/").testUrl("https://example.com/%C3%A9conomie/1")).toBe(true);
});

const PIECES =
  String.raw`a b A 1 - / . \d \w \W \s \b \. [ab] [^a] [a-c\d] ( ) (?: (?i: | * + ? *? {2} {1,2} ^ $ \Z { ] \\`.split(
    " ",
  );
const source = fc.array(fc.constantFrom(...PIECES), { maxLength: 7 }).map((pieces) => pieces.join(""));

test("any text is a pattern or a clear refusal, and both engines agree on it", () => {
  const text = fc.string({ unit: fc.constantFrom(..."abAB1-/. {]"), maxLength: 6 });
  const agree = fc.property(fc.oneof(source, fc.string()), text, (written, sample) => {
    let pattern: Pattern;
    try {
      pattern = new Pattern(written);
    } catch (error) {
      expect(error).toBeInstanceOf(RegexSyntaxError);
      return;
    }
    expect(pattern.test(sample)).toBe(toNative(parsePythonRegex(written)).test(sample));
  });
  fc.assert(agree, { numRuns: 2000 });
});
