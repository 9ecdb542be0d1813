// The nodes along each of XPath's axes that pass a test.
import type { NodeRun } from "./runs.ts";
import type { NodeView } from "./view.ts";

type NodeTest = (node: NodeView) => boolean;

const parentOf = (node: NodeView) => node.parentNode ?? node.ownerElement;

function ancestors(node: NodeView): NodeView[] {
  const found = [];
  for (let above = parentOf(node); above; above = parentOf(above)) found.push(above);
  return found;
}

function children(node: NodeView): NodeView[] {
  const found = [];
  for (let child = node.firstChild; child; child = child.nextSibling) found.push(child);
  return found;
}

function descendants(node: NodeView, found: NodeView[] = []): NodeView[] {
  for (let child = node.firstChild; child; child = child.nextSibling) {
    found.push(child);
    descendants(child, found);
  }
  return found;
}

const NEAR_AXES: Record<string, (node: NodeView) => NodeView[]> = {
  self: (node) => [node],
  child: children,
  attribute: (node) => node.attributes ?? [],
  descendant: (node) => descendants(node),
  "descendant-or-self": (node) => descendants(node, [node]),
  parent: (node) => [parentOf(node) ?? []].flat(),
  ancestor: ancestors,
  "ancestor-or-self": (node) => [node, ...ancestors(node)],
};

/** How many of the nodes, which are in document order, come before that position. */
function countBefore(nodes: readonly NodeView[], order: number): number {
  let low = 0;
  let high = nodes.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((nodes[middle] as NodeView).order < order) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Those of the nodes that begin after `node` has ended. */
function after(nodes: readonly NodeView[], node: NodeView): NodeRun {
  const start = countBefore(nodes, node.lastOrder + 1);
  return { length: nodes.length - start, at: (index) => nodes[start + index] };
}

/** Those of the nodes that end before `node` begins, from the nearest. */
function before(nodes: readonly NodeView[], node: NodeView): NodeRun {
  const end = countBefore(nodes, node.order);
  // Its ancestors begin before it too. These are their places in the run, which rise.
  const gaps = ancestors(node).flatMap((above) => {
    const place = countBefore(nodes, above.order);
    return nodes[place] === above ? [end - 1 - place] : [];
  });
  const placeOf = (index: number) => gaps.reduce((place, gap) => (gap <= place ? place + 1 : place), index);
  return { length: end - gaps.length, at: (index) => nodes[end - 1 - placeOf(index)] };
}

/**
 * What an axis gives from each node, nearest first. The sideways axes of a table's rows overlap almost wholly, so the
 * returned function tests each sibling, or each node of a page, only once.
 * `test` must therefore always give the same answer for a node.
 */
export function axisReader(axis: string): (node: NodeView, test: NodeTest) => NodeRun {
  const near = NEAR_AXES[axis];
  if (near) return (node, test) => near(node).filter(test);
  if (axis === "namespace") return () => [];
  const isAmongSiblings = axis.endsWith("-sibling");
  const side = axis.startsWith("following") ? after : before;
  const passing = new WeakMap<NodeView, NodeView[]>();
  return (node, test) => {
    const holder = isAmongSiblings ? node.parentNode : node.ownerDocument;
    if (!holder) return [];
    const nodes = passing.get(holder) ?? (isAmongSiblings ? children(holder) : descendants(holder)).filter(test);
    passing.set(holder, nodes);
    return side(nodes, node);
  };
}
