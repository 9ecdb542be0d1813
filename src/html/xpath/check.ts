// Refuses a wrong expression when it is compiled. The package notices only when some node reaches the fault, in mid-crawl.
import { suggest } from "../../core/nearest.ts";
import { SelectorError } from "../match.ts";
import { type Expression, givesNodes, isA, library, operandsOf, partsOf, unwrapped } from "./syntax.ts";

const ANY = Number.POSITIVE_INFINITY;

/** Each function's fewest and most arguments. */
const FUNCTIONS = new Map(
  (
    [
      ["last position true false", 0, 0],
      ["local-name namespace-uri name string string-length normalize-space number", 0, 1],
      ["count id boolean not lang sum floor ceiling round", 1, 1],
      ["starts-with contains substring-before substring-after", 2, 2],
      ["substring", 2, 3],
      ["translate", 3, 3],
      ["concat", 2, ANY],
      ["has-class", 1, ANY],
    ] as const
  ).flatMap(([names, fewest, most]) => names.split(" ").map((name) => [name, { fewest, most }] as const)),
);

const FUNCTIONS_OF_NODES = ["count", "sum", "name", "local-name", "namespace-uri"];

function checkCall(name: string, given: Expression[]): void {
  const takes = FUNCTIONS.get(name);
  if (!takes) throw new SelectorError(`XPath 1.0 has no function "${name}"`, suggest(name, [...FUNCTIONS.keys()]));
  if (given.length < takes.fewest)
    throw new SelectorError(`${name}() has too few arguments`, `Give it at least ${takes.fewest}.`);
  if (given.length > takes.most)
    throw new SelectorError(`${name}() has too many arguments`, `Give it at most ${takes.most}.`);
  if (FUNCTIONS_OF_NODES.includes(name) && !given.every(givesNodes))
    throw new SelectorError(`${name}() takes nodes`, "Give it a path, without quotes.");
}

/** The package takes any word for an axis, which then leads nowhere. `code` has no literals. @throws SelectorError */
export function checkAxes(code: string): void {
  const axes = Object.values(library().Step.STEPNAMES);
  for (const [, axis = "", next = ""] of code.matchAll(/((?:[a-z][\w-]*)?)\s*::\s*(\w*)/gi)) {
    if (axes.includes(axis)) continue;
    if (next === "text" || next === "attr")
      throw new SelectorError('"::text" and "::attr()" are CSS', 'End it with "/text()" or "/@name".');
    throw new SelectorError(`XPath has no axis "${axis}"`, suggest(axis, axes));
  }
}

/** @throws SelectorError */
export function checkExpression(expression: Expression): void {
  const parts = partsOf(expression);
  if (parts.some((part) => isA("VariableReference", part)))
    throw new SelectorError("it uses a variable", "Write the value itself.");
  for (const part of parts) if (part.functionName) checkCall(part.functionName, part.arguments ?? []);
  for (const part of parts) {
    const needsNodes = isA("BarOperation", part) || (isA("PathExpr", part) && unwrapped(part) === part);
    if (needsNodes && !operandsOf(part).every(givesNodes))
      throw new SelectorError(
        '"/", "[" and "|" work on nodes, not on a text or a number',
        "Put the function outermost.",
      );
  }
}
