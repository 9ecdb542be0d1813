import { basename, extname } from "node:path";
import { getEncoding } from "encoding-sniffer";
import type * as Jsonc from "jsonc-parser";
import type * as Yaml from "yaml";
import { ConfigError, messageOf, type Problem } from "../core/errors.ts";
import { lazyPackage } from "../core/lazy.ts";
import { MAX_SPIDER_NESTING } from "../core/limits.ts";
import { isRecord } from "./values.ts";

const jsonc = lazyPackage<typeof Jsonc>("jsonc-parser");
const yaml = lazyPackage<typeof Yaml>("yaml");

export const SPIDER_EXTENSIONS = [".json", ".yaml", ".yml"];

const LONGEST_BOM_BYTES = 3;

/** UTF-8, or what a byte order mark says. Other bytes are refused, since a guess could spoil a pattern unnoticed. */
export function decodeUserFile(bytes: Uint8Array, file: string): string {
  const encoding = getEncoding(bytes.subarray(0, LONGEST_BOM_BYTES), { defaultEncoding: "utf-8" });
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new ConfigError({ file, problem: "the file is not UTF-8", fix: "Save it again as UTF-8." });
  }
}

/** Both count from 1. */
export interface Position {
  line: number;
  column: number;
}

export function positionAt(text: string, offset: number): Position {
  const lines = text.slice(0, offset).split("\n");
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}

/** A fault in a file's syntax, with its place as data for an editor. */
export class BadSyntax extends ConfigError {
  readonly position: Position;

  constructor(position: Position, { file, problem, fix }: Omit<Problem, "key">) {
    super({ file, key: `line ${position.line}, column ${position.column}`, problem, fix });
    this.position = position;
  }
}

function syntaxError(file: string, text: string, offset: number, problem: string, fix: string): ConfigError {
  return new BadSyntax(positionAt(text, offset), { file, problem, fix });
}

const TOO_DEEP = `nested more than ${MAX_SPIDER_NESTING} deep`;

const JSON_FAULTS: Record<string, { problem: string; fix: string }> = {
  InvalidEscapeCharacter: {
    problem: "a backslash starts no JSON escape",
    fix: 'Double it: the regex \\d is written "\\\\d".',
  },
  CommaExpected: { problem: "a comma is missing", fix: "Add one before this point." },
  InvalidSymbol: {
    problem: "this is not JSON",
    fix: "Put keys and text in straight double quotes, and write true, false and null in lower case.",
  },
};

export function parseJsonFile(text: string, file: string): unknown {
  /** The keys so far of each object or list around the place that is being read. */
  const open: Set<string>[] = [];
  let lastComma = -1;
  const enter = (offset: number) => {
    if (open.push(new Set()) > MAX_SPIDER_NESTING) throw syntaxError(file, text, offset, TOO_DEEP, "Flatten it.");
  };
  const leave = () => {
    open.pop();
  };
  jsonc().visit(text, {
    onObjectBegin: enter,
    onArrayBegin: enter,
    onObjectEnd: leave,
    onArrayEnd: leave,
    onSeparator: (separator, offset) => {
      if (separator === ",") lastComma = offset;
    },
    onObjectProperty: (key, offset) => {
      if (open.at(-1)?.has(key)) throw syntaxError(file, text, offset, `"${key}" is given twice`, "Keep one.");
      open.at(-1)?.add(key);
    },
    onError: (code, offset) => {
      const followsComma = lastComma >= 0 && /^,\s*[\]}]$/.test(text.slice(lastComma, offset + 1));
      if (followsComma) throw syntaxError(file, text, lastComma, "JSON allows no trailing comma", "Remove it.");
      const name = jsonc().printParseErrorCode(code);
      const words = name.replace(/(?<=.)[A-Z]/g, " $&").toLowerCase();
      const { problem, fix } = JSON_FAULTS[name] ?? {
        problem: `not valid JSON (${words})`,
        fix: "Check the brackets and quotes up to this point.",
      };
      throw syntaxError(file, text, offset, problem, fix);
    },
  });
  return jsonc().parse(text);
}

const YAML_FIXES: Record<string, string> = {
  TAB_AS_INDENT: "Indent with spaces.",
  BAD_DQ_ESCAPE: "Put a regex in single quotes.",
  DUPLICATE_KEY: "Keep one.",
  MULTIPLE_DOCS: "Put each spider in a file of its own.",
};

/** `content: #main` is a comment to YAML, and would silently unset the key. */
const SELECTOR_READ_AS_COMMENT =
  /(?<=^[ \t]*(?:- +)?(?:[\w-]+:|-)[ \t]+)#[A-Za-z_][\w-]*(?:[ .>:[].*)?$(?!\s*^[ \t]*-)/m;

function parseYaml(text: string, file: string): unknown {
  const document = yaml().parseDocument(text, { merge: true, prettyErrors: false });
  const [error] = document.errors;
  if (error) {
    const fix = YAML_FIXES[error.code] ?? "Check the indentation, and quote text that holds : # [ or *.";
    throw syntaxError(file, text, error.pos[0], `not valid YAML: ${error.message.split("; please")[0]}`, fix);
  }
  const comment = SELECTOR_READ_AS_COMMENT.exec(text);
  if (comment && valueIsEmptyAt(document, comment.index)) {
    throw syntaxError(file, text, comment.index, `YAML reads "${comment[0]}" as a comment`, "Put it in quotes.");
  }
  try {
    // Through JSON, which is how definitions are stored, and which refuses an alias that contains itself.
    return JSON.parse(JSON.stringify(document.toJS() ?? null));
  } catch (cause) {
    throw new ConfigError({
      file,
      problem: `not valid YAML: ${messageOf(cause).split("\n")[0]}`,
      fix: "Quote text that starts with * or &.",
    });
  }
}

function valueIsEmptyAt(document: Yaml.Document, offset: number): boolean {
  let empty = false;
  yaml().visit(document, {
    Scalar: (_key, { value, range }) => {
      empty ||= value === null && range != null && range[0] <= offset && offset <= range[2];
    },
  });
  return empty;
}

/** The content decides the format when the name does not. */
export function isJsonFile(text: string, file: string): boolean {
  const extension = extname(file).toLowerCase();
  return SPIDER_EXTENSIONS.includes(extension) ? extension === ".json" : /^\s*(?:\{|\/[/*])/.test(text);
}

/** Reads a spider file's bytes into plain data, not yet checked. */
export function parseSpiderFile(bytes: Uint8Array, file: string): Record<string, unknown> {
  const text = decodeUserFile(bytes, file).replace(/\r\n?/g, "\n");
  if (text.trim() === "")
    throw new ConfigError({ file, problem: "the file is empty", fix: 'The smallest spider is {"settings": {}}.' });
  const definition = isJsonFile(text, file) ? parseJsonFile(text, file) : parseYaml(text, file);
  if (!isRecord(definition)) {
    throw new ConfigError({
      file,
      problem: "a spider file holds one object",
      fix: 'Give it keys such as "name", "start_urls" and "rules".',
    });
  }
  return definition;
}

export function fileStem(file: string): string {
  return basename(file, extname(file));
}
