// The `xpath` package's syntax trees and values, which its own declarations leave out.
import { lazyPackage } from "../../core/lazy.ts";
import type { NodeView } from "./view.ts";

export interface Value {
  stringValue(): string;
  numberValue(): number;
  booleanValue(): boolean;
  /** Only a node set has them. */
  nodes?: readonly NodeView[];
}

export interface Context {
  contextNode: NodeView;
  contextPosition: number;
  contextSize: number;
  clone(): Context;
}

export interface Step {
  axis: number;
  nodeTest: { name?: string; matches(node: NodeView, context: Context): boolean; toString(): string };
  predicates: Expression[];
}

/** One of the package's many classes. Each has only some of these keys. */
export interface Expression {
  evaluate(context: Context): Value;
  /** An operator's sides. */
  lhs?: Expression;
  rhs?: Expression;
  functionName?: string;
  arguments?: Expression[];
  /** What a path starts from, as `(//p)` in `(//p)[1]/a`. Each literal and call is wrapped in a path of this alone. */
  filter?: Expression;
  filterPredicates?: Expression[];
  locationPath?: { absolute: boolean; steps: Step[] };
  /** A literal number. */
  num?: number;
}

export interface Parsed {
  expression: { expression: Expression };
  evaluate(options: { node: NodeView; functions: object }): Value;
}

const ARITHMETIC = [
  "PlusOperation",
  "MinusOperation",
  "MultiplyOperation",
  "DivOperation",
  "ModOperation",
  "UnaryMinusOperation",
] as const;

type ClassName =
  | (typeof ARITHMETIC)[number]
  | `${"Bar" | "Equals" | "LessThan" | "LessThanOrEqual"}Operation`
  | "PathExpr"
  | "VariableReference"
  | "XBoolean"
  | "XNumber";

type Library = Record<ClassName, new () => object> & {
  parse(source: string): Parsed;
  XNodeSet: { prototype: object };
  Step: { DESCENDANT: number; STEPNAMES: Record<number, string> };
};

export const library = lazyPackage<Library>("xpath");

export const isA = (name: ClassName, part: Expression | Value): boolean => part instanceof library()[name];

/** Such as `following-sibling`. */
export const axisOf = (step: Step) => library().Step.STEPNAMES[step.axis] ?? "";

/** Without the paths and brackets that only wrap it. */
export function unwrapped(expression: Expression): Expression {
  const { filter, filterPredicates, locationPath } = expression;
  return filter && !filterPredicates?.length && !locationPath ? unwrapped(filter) : expression;
}

/** The parts that are evaluated at the same node as the whole, which predicates are not. */
export function operandsOf({ lhs, rhs, filter, arguments: given = [] }: Expression): Expression[] {
  return [lhs, rhs, filter, ...given].filter((operand) => operand !== undefined);
}

/** The expression and all that is within it. */
export function partsOf(expression: Expression): Expression[] {
  const ofSteps = expression.locationPath?.steps.flatMap(({ predicates }) => predicates) ?? [];
  const inner = [...operandsOf(expression), ...(expression.filterPredicates ?? []), ...ofSteps];
  return [expression, ...inner.flatMap(partsOf)];
}

const NUMBER_FUNCTIONS = "last position count string-length number sum floor ceiling round".split(" ");

export function givesNumber(expression: Expression): boolean {
  const bare = unwrapped(expression);
  const isArithmetic = ARITHMETIC.some((name) => isA(name, bare));
  return isArithmetic || bare.num !== undefined || NUMBER_FUNCTIONS.includes(bare.functionName ?? "");
}

export function givesNodes(expression: Expression): boolean {
  const bare = unwrapped(expression);
  return isA("PathExpr", bare) || isA("BarOperation", bare) || bare.functionName === "id";
}

/** As opposed to text, attributes, numbers and the like. */
export function givesElements(expression: Expression): boolean {
  const bare = unwrapped(expression);
  if (isA("BarOperation", bare)) return operandsOf(bare).every(givesElements);
  if (!isA("PathExpr", bare)) return bare.functionName === "id";
  const last = bare.locationPath?.steps.findLast((step) => axisOf(step) !== "self" || `${step.nodeTest}` !== "node()");
  if (!last) return bare.filter ? givesElements(bare.filter) : true;
  const test = `${last.nodeTest}`;
  if (test === "node()") return ["parent", "ancestor"].includes(axisOf(last));
  return !test.endsWith(")") && !["attribute", "namespace"].includes(axisOf(last));
}
