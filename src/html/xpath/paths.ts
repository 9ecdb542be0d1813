// Evaluates paths and unions in place of the `xpath` package, which keeps the operators and functions. Its own node sets
// take quadratic time to build, and it reads all of an axis to take the first node, so a long table took it minutes.
import { axisReader } from "./axes.ts";
import { chained, inDocumentOrder, listOf, type NodeRun, nodeSet, reversed, runOf } from "./runs.ts";
import {
  axisOf,
  type Context,
  type Expression,
  givesNumber,
  isA,
  library,
  operandsOf,
  partsOf,
  type Step,
  unwrapped,
} from "./syntax.ts";
import { ATTRIBUTE, ELEMENT, type NodeView } from "./view.ts";

interface Reached {
  /** In document order, and each once. */
  nodes: NodeRun;
  /** True when none lies within another, so that what lies below each in turn is in document order too. */
  areApart: boolean;
}

type Move = (from: Reached, context: Context) => Reached;

const UPWARD_AXES = ["parent", "ancestor", "ancestor-or-self"];
const BACKWARD_AXES = [...UPWARD_AXES, "preceding", "preceding-sibling"];
const DOWNWARD_AXES = ["self", "attribute", "child", "descendant", "descendant-or-self"];
const AXES_OF_ONE_LEVEL = ["self", "attribute", "child", "preceding-sibling", "following-sibling"];

const onlyNode = ({ nodes }: Reached) => (nodes.at(1) ? undefined : nodes.at(0));

function calls(expression: Expression, name: string): boolean {
  return expression.functionName === name || operandsOf(expression).some((operand) => calls(operand, name));
}

const isPositional = (predicate: Expression) =>
  givesNumber(predicate) || calls(predicate, "position") || calls(predicate, "last");

function holds(predicate: Expression, outer: Context, node: NodeView, position = 1, size = 1): boolean {
  const context = outer.clone();
  context.contextNode = node;
  context.contextPosition = position;
  context.contextSize = size;
  const value = predicate.evaluate(context);
  return isA("XNumber", value) ? value.numberValue() === position : value.booleanValue();
}

/** The first and last position that can pass `[2]`, `[last()]` or `[position() < 3]`. For any other predicate, all can. */
function positionsToTry(predicate: Expression, size: number): { from: number; to: number } {
  const bare = unwrapped(predicate);
  if (bare.functionName === "last") return { from: size, to: size };
  if (bare.num !== undefined) return { from: Math.ceil(bare.num), to: bare.num };
  const isCeiling = (["Equals", "LessThan", "LessThanOrEqual"] as const).some((name) => isA(`${name}Operation`, bare));
  const [left, right] = isCeiling ? operandsOf(bare).map(unwrapped) : [];
  return { from: 1, to: left?.functionName === "position" ? (right?.num ?? size) : size };
}

function narrowed(all: NodeRun, predicates: readonly Expression[], context: Context): NodeRun {
  let run = all;
  for (const predicate of predicates) {
    const { from, to } = positionsToTry(predicate, run.length);
    const passed = [];
    for (let position = Math.max(from, 1); position <= Math.min(to, run.length); position++) {
      const node = run.at(position - 1) as NodeView;
      if (holds(predicate, context, node, position, run.length)) passed.push(node);
    }
    run = passed;
  }
  return run;
}

/** HTML has no namespaces, so `og:price` is a name like any other. */
function passesTest({ nodeTest }: Step, node: NodeView, context: Context): boolean {
  if (nodeTest.name === undefined) return nodeTest.matches(node, context);
  return node.nodeName === nodeTest.name && (node.nodeType === ELEMENT || node.nodeType === ATTRIBUTE);
}

function moveOf(step: Step): Move {
  const axis = axisOf(step);
  const readAxis = axisReader(axis);
  const firstPositional = step.predicates.findIndex(isPositional);
  const ofNodeAlone = firstPositional < 0 ? step.predicates : step.predicates.slice(0, firstPositional);
  const others = step.predicates.slice(ofNodeAlone.length);
  const areApart = AXES_OF_ONE_LEVEL.includes(axis);
  return (from, context) => {
    const test = (node: NodeView) =>
      passesTest(step, node, context) && ofNodeAlone.every((predicate) => holds(predicate, context, node));
    const next = (node: NodeView) => narrowed(readAxis(node, test), others, context);
    const only = onlyNode(from);
    if (only) return { nodes: BACKWARD_AXES.includes(axis) ? reversed(next(only)) : next(only), areApart };
    if (from.areApart && DOWNWARD_AXES.includes(axis)) return { nodes: chained(from.nodes, next), areApart };
    const all = new Set<NodeView>();
    for (const node of listOf(from.nodes)) for (const reached of listOf(next(node))) all.add(reached);
    return { nodes: inDocumentOrder(all), areApart: false };
  };
}

/** Every row reaches the same table or page, and so asks the same question of it. */
function remembering(move: Move): Move {
  const answers = new WeakMap<NodeView, Reached>();
  return (from, context) => {
    const only = onlyNode(from);
    if (!only) return move(from, context);
    const answer = answers.get(only) ?? move(from, context);
    answers.set(only, answer);
    return answer;
  };
}

function moveAlong([step, ...later]: readonly Step[]): Move {
  if (!step) return (from) => from;
  const [next, ...afterNext] = later;
  // `//p` is `descendant::p` in one step, although `//p[1]` is not `descendant::p[1]`.
  const isDoubleSlash = `${step}` === "descendant-or-self::node()";
  if (isDoubleSlash && next && axisOf(next) === "child" && !next.predicates.some(isPositional))
    return moveAlong([{ ...next, axis: library().Step.DESCENDANT }, ...afterNext]);
  const move = moveOf(step);
  const rest = UPWARD_AXES.includes(axisOf(step)) ? remembering(moveAlong(later)) : moveAlong(later);
  return (from, context) => rest(move(from, context), context);
}

const nodesOf = (expression: Expression, context: Context) => runOf(expression.evaluate(context)) ?? [];

function startOf({ filter, filterPredicates = [], locationPath }: Expression, context: Context): NodeRun {
  if (filter) return narrowed(nodesOf(filter, context), filterPredicates, context);
  const { contextNode } = context;
  return [(locationPath?.absolute && contextNode.ownerDocument) || contextNode];
}

function pathEvaluator(path: Expression): Expression["evaluate"] {
  const bare = unwrapped(path);
  if (bare !== path) return (context) => bare.evaluate(context);
  const { absolute = false, steps = [] } = path.locationPath ?? {};
  const move = absolute ? remembering(moveAlong(steps)) : moveAlong(steps);
  return (context) => nodeSet(move({ nodes: startOf(path, context), areApart: false }, context).nodes);
}

function unionEvaluator(union: Expression): Expression["evaluate"] {
  return (context) => nodeSet(inDocumentOrder(operandsOf(union).flatMap((side) => listOf(nodesOf(side, context)))));
}

/** `id()` gives its nodes in the order of its words. */
function sorting(evaluate: Expression["evaluate"]): Expression["evaluate"] {
  return (context) => nodeSet(inDocumentOrder(evaluate(context).nodes ?? []));
}

/** Changes this one syntax tree, never the package. `runOf` then reads each node set that it gives. */
export function takeOverPaths(expression: Expression): void {
  for (const part of partsOf(expression)) {
    if (isA("BarOperation", part)) part.evaluate = unionEvaluator(part);
    else if (isA("PathExpr", part)) part.evaluate = pathEvaluator(part);
    else if (part.functionName === "id") part.evaluate = sorting(part.evaluate.bind(part));
  }
}
