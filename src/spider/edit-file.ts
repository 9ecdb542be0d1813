// Changes values in a spider file, and leaves its comments and its other lines as they are.
import { isDeepStrictEqual } from "node:util";
import { applyEdits, modify } from "jsonc-parser";
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseDocument,
  type Scalar,
  stringify,
  type YAMLSeq,
} from "yaml";
import { type Difference, pathText, valueAt, withChanges } from "../core/difference.ts";
import { ScrapaiError } from "../core/errors.ts";
import { decodeUserFile, isJsonFile, parseSpiderFile } from "./file.ts";

function editJson(text: string, { path, after }: Difference): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  // Formatting would also rewrite the lines around a value that is merely replaced.
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length, eol: "\n" };
  const isInPlace =
    typeof after !== "object" &&
    after !== undefined &&
    valueAt(parseSpiderFile(Buffer.from(text), ".json"), path) !== undefined;
  return applyEdits(text, modify(text, path, after, isInPlace ? {} : { formattingOptions }));
}

/** The comment above a key that is removed moves on to the next key. */
function removeKey(document: Document, { path }: Difference): void {
  const parent = path.length > 1 ? document.getIn(path.slice(0, -1), true) : document.contents;
  if (isMap(parent)) {
    const keys = parent.items.map(({ key }) => key as Scalar);
    const index = keys.findIndex(({ value }) => value === path.at(-1));
    const removed = keys[index];
    const next = keys[index + 1];
    if (removed?.commentBefore && next)
      next.commentBefore = [removed.commentBefore, next.commentBefore].filter(Boolean).join("\n");
  }
  document.deleteIn(path);
}

/** The style that the value has, unless the new text needs quotes. */
function styleFor(text: string, node: Scalar): "PLAIN" | "QUOTE_SINGLE" | "QUOTE_DOUBLE" {
  if (node.type === "PLAIN" && /^[\w.][\w .>+-]*$/.test(text)) return "PLAIN";
  return text.includes('"') ? "QUOTE_SINGLE" : "QUOTE_DOUBLE";
}

/** Puts one text in the place of another without writing the document again, which keeps every other byte. */
function replaceScalar(text: string, node: unknown, after: string): string | undefined {
  if (!isScalar(node) || !node.range || node.value === null || node.type?.startsWith("BLOCK")) return undefined;
  const [start, end] = node.range;
  const written = stringify(after, { lineWidth: 0, defaultStringType: styleFor(after, node) }).trimEnd();
  return text.slice(0, start) + written + text.slice(end);
}

/** The entries that stay keep their comments and their style. */
function setEntries(document: Document, list: YAMLSeq, entries: unknown[]): void {
  const [first] = list.items;
  // The parser gives the comment above the first entry to the list.
  if (isNode(first) && !list.flow && list.commentBefore) {
    first.commentBefore = list.commentBefore;
    list.commentBefore = null;
  }
  const nodesByValue = new Map<string, unknown[]>();
  for (const node of list.items.filter(isNode)) {
    const value = JSON.stringify(node.toJS(document));
    const alike = nodesByValue.get(value) ?? [];
    alike.push(node);
    nodesByValue.set(value, alike);
  }
  list.items = entries.map((entry) => nodesByValue.get(JSON.stringify(entry))?.shift() ?? document.createNode(entry));
}

/** A value of another kind takes over the comments of the one that it replaces. */
function nodeInPlaceOf(present: unknown, document: Document, value: unknown) {
  const { comment, commentBefore } = isNode(present) ? present : { comment: null, commentBefore: null };
  return Object.assign(document.createNode(value), { comment, commentBefore });
}

function setKey(document: Document, { path, after }: Difference): void {
  const present = document.getIn(path, true);
  const parentPath = path.slice(0, -1);
  const lacksParent = parentPath.length > 0 && document.getIn(parentPath) == null;
  if (lacksParent) document.setIn(parentPath, document.createNode({ [path.at(-1) as string]: after }));
  else if (isSeq(present) && Array.isArray(after)) setEntries(document, present, after);
  else if (isScalar(present) && typeof after !== "object") document.setIn(path, after);
  else document.setIn(path, nodeInPlaceOf(present, document, after));
}

function editYaml(text: string, change: Difference): string {
  const { path, after } = change;
  const document = parseDocument(text);
  const replaced = typeof after === "string" ? replaceScalar(text, document.getIn(path, true), after) : undefined;
  if (replaced !== undefined) return replaced;
  if (after === undefined) removeKey(document, change);
  else setKey(document, change);
  return document.toString({ lineWidth: 0, flowCollectionPadding: /[[{] /.test(text) });
}

const FIRST_BYTE_OF_BOM = 0xef;

/** The file with the changes, its own line ends and its byte order mark. */
function applyChanges(bytes: Uint8Array, file: string, changes: readonly Difference[]): Buffer {
  const original = decodeUserFile(bytes, file);
  const text = original.replace(/\r\n?/g, "\n");
  const changed = changes.reduce(isJsonFile(text, file) ? editJson : editYaml, text);
  const byteOrderMark = bytes[0] === FIRST_BYTE_OF_BOM ? "\ufeff" : "";
  return Buffer.from(byteOrderMark + (original.includes("\r\n") ? changed.replaceAll("\n", "\r\n") : changed));
}

/** Gives the file's new bytes. @throws ScrapaiError if the file no longer has what the changes start from */
export function editSpiderFile(bytes: Uint8Array, file: string, changes: readonly Difference[]): Buffer {
  const refusal = (problem: string) =>
    new ScrapaiError("file_not_changed", `${file}: ${problem}. Nothing was changed.`);
  const present = parseSpiderFile(bytes, file);
  const edited = changes.find(
    ({ path, before, after }) => ![before, after].some((value) => isDeepStrictEqual(valueAt(present, path), value)),
  );
  if (edited)
    throw refusal(`${pathText(edited.path)} has been edited since it was imported. Import the file again first`);
  try {
    const result = applyChanges(bytes, file, changes);
    if (isDeepStrictEqual(parseSpiderFile(result, file), withChanges(present, changes))) return result;
  } catch {
    // The refusal below covers a path that leads through an alias.
  }
  const keys = changes.map(({ path }) => pathText(path)).join(", ");
  throw refusal(`the change cannot be written into it, perhaps because of a YAML alias. Make it by hand in ${keys}`);
}
