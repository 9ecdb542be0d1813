import { Document, isMap, isScalar, isSeq, type Node, type Scalar, visit } from "yaml";
import type { Draft } from "./draft.ts";

const MAX_FLOW_CHARS = 90;

const asComment = (text: string) =>
  text
    .split(/[\r\n\u0085\u2028\u2029]+/)
    .map((line) => ` ${line.replace(/\p{Cc}/gu, "")}`)
    .join("\n");

/** JSON has no comments that other programs can read, so only YAML gets them. */
export function spiderText({ definition, comments }: Draft, heading: string, asJson: boolean): string {
  if (asJson) return `${JSON.stringify(definition, null, 2)}\n`;
  const document = new Document(definition, { aliasDuplicateObjects: false });
  document.commentBefore = asComment(heading);
  for (const { path, text } of comments) {
    const parent = path.length > 1 ? document.getIn(path.slice(0, -1), true) : document.contents;
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
      : isSeq(parent)
        ? parent.items[path.at(-1) as number]
        : undefined;
    if (node) (node as Node).commentBefore = asComment(text);
  }
  visit(document, {
    Collection(_key, node, ancestors) {
      const hasComment = node.items.some(
        (item) => (item as Node).commentBefore ?? (item as { key?: Node }).key?.commentBefore,
      );
      const isLeaf = isSeq(node) ? node.items.every(isScalar) : ancestors.length > 5;
      node.flow = isLeaf && !hasComment && JSON.stringify(node).length <= MAX_FLOW_CHARS;
    },
    Scalar(key, node: Scalar) {
      if (key !== "key" && typeof node.value === "string" && /[\\^$#[]/.test(node.value)) node.type = "QUOTE_SINGLE";
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
