import type { Element } from "domhandler";
import { collapse, findFirst, textPieces } from "./tree.ts";

/** These wrappers hold a formula twice: as MathML, and as styled HTML or an image. */
const FORMULA_CLASS = /(?:^|\s)(?:katex|katex-display|mwe-math-element)(?:\s|$)/;

/** A formula's TeX source where the page has it, else its text. Nothing for any other element. */
export function formulaOf(element: Element): { tex: string; display: boolean } | undefined {
  const { name, attribs } = element;
  if (name === "script") {
    if (!attribs.type?.startsWith("math/tex")) return undefined;
    return { tex: collapse(textPieces(element).join("")), display: attribs.type.includes("display") };
  }
  const wraps = name === "mjx-container" || (attribs.class !== undefined && FORMULA_CLASS.test(attribs.class));
  const math = name === "math" ? element : wraps ? findFirst(element, (inner) => inner.name === "math") : undefined;
  if (!math) return undefined;
  const source = findFirst(math, (inner) => inner.name === "annotation" && /tex/i.test(inner.attribs.encoding ?? ""));
  const tex = source ? textPieces(source).join("") : (math.attribs.alttext ?? textPieces(math).join(""));
  return { tex: collapse(tex), display: math.attribs.display === "block" };
}
