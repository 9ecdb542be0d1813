// Lists of nodes that are read only as far as they are needed, and the package's node sets made from them.
import { library, type Value } from "./syntax.ts";
import type { NodeView } from "./view.ts";

/** An array is one. `at` gives nothing past the end, and may cost far less than `length`. */
export interface NodeRun {
  readonly length: number;
  at(index: number): NodeView | undefined;
}

export function listOf(run: NodeRun, limit = Number.POSITIVE_INFINITY): NodeView[] {
  const list = [];
  for (let node = run.at(0); node && list.length < limit; node = run.at(list.length)) list.push(node);
  return list;
}

export function inDocumentOrder(nodes: Iterable<NodeView>): NodeView[] {
  return [...new Set(nodes)].sort((a, b) => a.order - b.order);
}

export function reversed(run: NodeRun): NodeRun {
  const { length } = run;
  return { length, at: (index) => (index < length ? run.at(length - 1 - index) : undefined) };
}

/** As `flatMap` does, but only as far as the result is read. */
export function chained(run: NodeRun, next: (node: NodeView) => NodeRun): NodeRun {
  const found: NodeView[] = [];
  let read = 0;
  const foundUpTo = (index: number) => {
    for (let node = run.at(read); node && found.length <= index; node = run.at(++read))
      for (const reached of listOf(next(node))) found.push(reached);
    return found;
  };
  return {
    at: (index) => foundUpTo(index)[index],
    get length() {
      return foundUpTo(Number.POSITIVE_INFINITY).length;
    },
  };
}

/** The members through which the package's operators and functions read a node set. */
const LAZY_SET = {
  run: [] as NodeRun,
  get nodes() {
    return listOf(this.run);
  },
  get size() {
    return this.run.length;
  },
  first() {
    return this.run.at(0) ?? null;
  },
  booleanValue() {
    return this.run.at(0) !== undefined;
  },
};

let setPrototype: object | undefined;

/** `run` is in document order, with each node once. */
export function nodeSet(run: NodeRun): Value {
  setPrototype ??= Object.create(library().XNodeSet.prototype, Object.getOwnPropertyDescriptors(LAZY_SET)) as object;
  return Object.assign(Object.create(setPrototype), { run });
}

/** Nothing for a text, a number or a truth value. */
export const runOf = (value: Value) => (value as { run?: NodeRun }).run;
