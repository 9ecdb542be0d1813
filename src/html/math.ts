import type { Element } from "domhandler";
import { type Inline, type Marks, newInline, textInline } from "./block.ts";
import { classTest } from "./class-tests.ts";
import { mathmlToTex } from "./mathml.ts";
import { collapse, findFirst, isElement, textPieces } from "./tree.ts";

export type Formula = { tex: string; display: boolean };

/** These wrappers hold a formula twice: as MathML, and as styled HTML or an image. */
const hasFormulaClass = classTest(/(?:^|\s)(?:katex|katex-display|mwe-math-element|MathJax\w*)(?:\s|$)/);
const IMAGE_CLASS = /(?:^|\s)(?:latex|tex|math|ql-img-\w+-(?:formula|equation))(?:\s|$)/;
const NO_FORMULA: Formula = { tex: "", display: false };

const isTexScript = ({ name, attribs }: Element) => name === "script" && attribs.type?.startsWith("math/tex") === true;

/** MathJax 2 puts a preview and a rendering before the script that has the source. */
function precedesSource(element: Element): boolean {
  for (let next = element.next, steps = 0; next && steps < 4; next = next.next, steps++)
    if (isElement(next) && isTexScript(next)) return true;
  return false;
}

function formulaOfImage({ attribs }: Element): Formula | undefined {
  if (!attribs.alt || attribs.class === undefined || !IMAGE_CLASS.test(attribs.class)) return undefined;
  return { tex: collapse(attribs.alt), display: false };
}

const isTexAnnotation = ({ name, attribs }: Element) => name === "annotation" && /tex/i.test(attribs.encoding ?? "");

/** The TeX that the author wrote, if an annotation or an attribute has it. Otherwise a translation of the MathML. */
function texOf(element: Element, math: Element | undefined): string | undefined {
  const annotation = math && findFirst(math, isTexAnnotation);
  if (annotation) return textPieces(annotation).join("");
  const declared = [element, math ?? findFirst(element, (inner) => "data-latex" in inner.attribs)]
    .map((holder) => holder?.attribs["data-latex"] ?? holder?.attribs.alttext)
    .find(Boolean);
  return declared ?? (math && mathmlToTex(math));
}

/** `element` is a `<math>`, or the wrapper that a typesetter puts around one. */
function formulaOfMathml(element: Element): Formula | undefined {
  const { name, attribs } = element;
  const math = name === "math" ? element : findFirst(element, (inner) => inner.name === "math");
  const tex = texOf(element, math);
  const display =
    math?.attribs.display === "block" || attribs.display === "true" || /display/i.test(attribs.class ?? "");
  return tex === undefined ? undefined : { tex: collapse(tex), display };
}

/** A formula as TeX; an empty one for a second copy of a formula; and nothing for any other element. */
export function formulaOf(element: Element): Formula | undefined {
  const { name, attribs } = element;
  if (isTexScript(element))
    return { tex: collapse(textPieces(element).join("")), display: attribs.type?.includes("display") === true };
  if (name === "img") return formulaOfImage(element);
  const wraps = name === "mjx-container" || hasFormulaClass(element);
  if (wraps && attribs.class?.includes("MathJax") && precedesSource(element)) return NO_FORMULA;
  return wraps || name === "math" ? formulaOfMathml(element) : undefined;
}

/** TeX that a script would typeset. A lone `$` is mostly money, so that form needs a command, a power or an index. */
const RAW_TEX =
  /\\\((.{1,2000}?)\\\)|\\\[(.{1,2000}?)\\\]|\$\$([^$]{1,2000})\$\$|(?<![\w$])\$(?=[^$]{0,200}[\\^_])([^\s$][^$]{0,200}(?<!\s))\$(?!\w)/g;

/** Cuts text at the formulas in it. Nothing if there is none. */
export function splitRawTex(text: string, marks: Marks): Inline[] | undefined {
  if (marks.code || !(text.includes("\\") || text.includes("$"))) return undefined;
  const pieces: Inline[] = [];
  let end = 0;
  for (const found of text.matchAll(RAW_TEX)) {
    const [whole, parenthesised, bracketed, doubled, single] = found;
    const tex = (parenthesised ?? bracketed ?? doubled ?? single ?? "").trim();
    if (doubled !== undefined && !/[\\^_=+]/.test(tex)) continue;
    pieces.push(
      textInline(text.slice(end, found.index), marks),
      newInline({ kind: "math", tex, display: (bracketed ?? doubled) !== undefined }),
    );
    end = found.index + whole.length;
  }
  return end === 0 ? undefined : [...pieces, textInline(text.slice(end), marks)];
}
