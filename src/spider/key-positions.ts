// Finds where a problem's key stands in a spider file's text.
import { visit } from "jsonc-parser";
import { isMap, isNode, isScalar, isSeq, parseDocument } from "yaml";
import { type Path, pathText } from "../core/difference.ts";
import { isJsonFile, positionAt } from "./file.ts";

type Note = (path: Path, offset: number) => void;

function visitJson(text: string, note: Note): void {
  const noteValue = (offset: number, _length: number, _line: number, _column: number, path: () => Path) =>
    note(path(), offset);
  visit(text, {
    onObjectProperty: (key, offset, _length, _line, _column, path) => note([...path(), key], offset),
    onObjectBegin: noteValue,
    onArrayBegin: noteValue,
    onLiteralValue: (_value, ...place) => noteValue(...place),
  });
}

function visitYaml(node: unknown, path: Path, note: Note): void {
  if (isNode(node) && node.range) note(path, node.range[0]);
  if (isSeq(node)) for (const [index, entry] of node.items.entries()) visitYaml(entry, [...path, index], note);
  if (!isMap(node)) return;
  for (const { key, value } of node.items) {
    if (!isScalar(key)) continue;
    const inner = [...path, String(key.value)];
    visitYaml(key, inner, note);
    visitYaml(value, inner, note);
  }
}

/** Problems name each setting in upper case, however the file writes it. */
const asNamed = (path: Path): Path =>
  path.map((step, index) => (index === 1 && path[0] === "settings" ? String(step).trim().toUpperCase() : step));

const LAST_STEP = /(?:^|[.[])[^.[]*$/;

/** `text` must parse. A key that is not in it has the place of the nearest key around it, if there is one. */
export function keyFinder(text: string, file: string): (key: string) => { line: number; column: number } | undefined {
  const offsets = new Map<string, number>();
  const note: Note = (path, offset) => {
    for (const key of [pathText(path), pathText(asNamed(path))]) if (!offsets.has(key)) offsets.set(key, offset);
  };
  if (isJsonFile(text, file)) visitJson(text, note);
  else visitYaml(parseDocument(text).contents, [], note);
  return (key) => {
    for (let rest = key; rest !== ""; rest = rest.replace(LAST_STEP, "")) {
      const offset = offsets.get(rest);
      if (offset !== undefined) return positionAt(text, offset);
    }
    return undefined;
  };
}
