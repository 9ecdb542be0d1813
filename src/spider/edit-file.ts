// Changes values in a spider file, and leaves its comments and its other lines as they are.
import { isDeepStrictEqual } from "node:util";
import { applyEdits, modify } from "jsonc-parser";
import { type Document, isMap, isScalar, parseDocument, type Scalar, stringify } from "yaml";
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
    const [removed, next] = [keys[index], keys[index + 1]];
    if (removed?.commentBefore && next)
      next.commentBefore = [removed.commentBefore, next.commentBefore].filter(Boolean).join("\n");
  }
  document.deleteIn(path);
}

function editYaml(text: string, change: Difference): string {
  const { path, after } = change;
  const document = parseDocument(text);
  const node = document.getIn(path, true);
  if (
    typeof after === "string" &&
    isScalar(node) &&
    node.range &&
    node.value !== null &&
    !node.type?.startsWith("BLOCK")
  ) {
    const isBare = node.type === "PLAIN" && /^[\w.][\w .>+-]*$/.test(after);
    const written = stringify(after, {
      lineWidth: 0,
      defaultStringType: isBare ? "PLAIN" : after.includes('"') ? "QUOTE_SINGLE" : "QUOTE_DOUBLE",
    }).trimEnd();
    return text.slice(0, node.range[0]) + written + text.slice(node.range[1]);
  }
  if (after === undefined) removeKey(document, change);
  else if (path.length > 1 && document.getIn(path.slice(0, -1)) == null)
    document.setIn(path.slice(0, -1), document.createNode({ [path.at(-1) as string]: after }));
  else document.setIn(path, typeof after === "object" ? document.createNode(after) : after);
  return document.toString({ lineWidth: 0, flowCollectionPadding: /[[{] /.test(text) });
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
  const original = decodeUserFile(bytes, file);
  const text = original.replace(/\r\n?/g, "\n");
  let result: Buffer | undefined;
  try {
    const changed = changes.reduce(isJsonFile(text, file) ? editJson : editYaml, text);
    result = Buffer.from(
      (bytes[0] === 0xef ? "\ufeff" : "") + (original.includes("\r\n") ? changed.replaceAll("\n", "\r\n") : changed),
    );
    if (isDeepStrictEqual(parseSpiderFile(result, file), withChanges(present, changes))) return result;
  } catch {
    // The refusal below covers a path that leads through an alias.
  }
  throw refusal(
    `the change cannot be written into it, perhaps because of a YAML alias. Make it by hand in ${changes.map(({ path }) => pathText(path)).join(", ")}`,
  );
}
