// Writes presentation MathML as TeX, for pages that have no TeX source.
import type { Element } from "domhandler";
import { collapse, isElement, textPieces } from "./tree.ts";

const COMMANDS = new Map(
  `α alpha β beta γ gamma δ delta ε varepsilon ϵ epsilon ζ zeta η eta θ theta ι iota κ kappa λ lambda μ mu ν nu ξ xi π pi ρ rho
   σ sigma τ tau υ upsilon φ varphi ϕ phi χ chi ψ psi ω omega Γ Gamma Δ Delta Θ Theta Λ Lambda Ξ Xi Π Pi Σ Sigma Φ Phi Ψ Psi
   Ω Omega ± pm ∓ mp × times ÷ div · cdot ⋅ cdot ∘ circ ≤ leq ≥ geq ≠ neq ≈ approx ≡ equiv ∼ sim ∝ propto ∞ infty ∂ partial
   ∇ nabla ∑ sum ∏ prod ∫ int ∮ oint ∈ in ∉ notin ⊂ subset ⊆ subseteq ∪ cup ∩ cap ∅ emptyset ∀ forall ∃ exists ¬ neg ∧ wedge
   ∨ vee → to ← leftarrow ⇒ Rightarrow ⇔ Leftrightarrow ↦ mapsto … ldots ⋯ cdots ⟨ langle ⟩ rangle ℏ hbar ℓ ell ⊗ otimes
   ⊕ oplus ⊥ perp`
    .split(/\s+/)
    .flatMap((sign, index, all) => (index % 2 === 0 ? [[sign, `\\${all[index + 1]} `] as const] : [])),
);
const ACCENTS = new Map([
  ["^", "hat"],
  ["ˆ", "hat"],
  ["¯", "bar"],
  ["‾", "bar"],
  ["~", "tilde"],
  ["˜", "tilde"],
  ["→", "vec"],
  ["\u20d7", "vec"],
  ["˙", "dot"],
]);
const FUNCTIONS = /^(?:sinh?|cosh?|tanh?|cot|sec|csc|arc(?:sin|cos|tan)|log|ln|exp|lim|max|min|sup|inf|det|gcd)$/;
const TAKES_LIMITS = /^\\(?:sum|prod|o?int|lim|max|min|sup|inf) ?$/;
const INVISIBLE_OPERATORS = /[\u2061-\u2064]/g;

const rawText = (element: Element | undefined) => collapse(element ? textPieces(element).join("") : "");
const escaped = (text: string) => text.replace(/[{}%#&$_]/g, "\\$&");

function token(element: Element): string {
  const text = rawText(element).replace(INVISIBLE_OPERATORS, "");
  if (FUNCTIONS.test(text)) return `\\${text} `;
  const tex = Array.from(escaped(text), (sign) => COMMANDS.get(sign) ?? (sign === "−" ? "-" : sign)).join("");
  return element.name === "mi" && /^\p{L}{2,}$/u.test(text) ? `\\mathrm{${tex}}` : tex;
}

const braced = (tex = "") => `{${tex.trim()}}`;
const asBase = (tex = "") => (/^(?:\w+|.|\\\w+ ?)$/u.test(tex) ? tex.trim() : braced(tex));
const asScript = (tex = "") => (/^\w$/.test(tex) ? tex : braced(tex));

export function mathmlToTex(element: Element): string {
  const children = element.children.filter(isElement);
  if (/^m[ino]$/.test(element.name)) return token(element);
  if (/^(?:annotation|annotation-xml|mphantom)$/.test(element.name)) return "";
  const parts = children.map(mathmlToTex);
  const [first, second, third] = parts;
  const hasLimits = TAKES_LIMITS.test(first ?? "");
  const accent = ACCENTS.get(rawText(children[1]));
  switch (element.name) {
    case "mtext":
    case "ms":
      return rawText(element) === "" ? "\\ " : `\\text{${escaped(rawText(element))}}`;
    case "mspace":
      return "\\ ";
    case "mfrac":
      return `\\frac${braced(first)}${braced(second)}`;
    case "msqrt":
      return `\\sqrt${braced(parts.join(""))}`;
    case "mroot":
      return `\\sqrt[${second}]${braced(first)}`;
    case "msup":
      return `${asBase(first)}^${asScript(second)}`;
    case "msub":
      return `${asBase(first)}_${asScript(second)}`;
    case "msubsup":
    case "munderover":
      return `${asBase(first)}_${asScript(second)}^${asScript(third)}`;
    case "munder":
      return hasLimits ? `${asBase(first)}_${asScript(second)}` : `\\underset${braced(second)}${braced(first)}`;
    case "mover":
      return accent ? `\\${accent}${braced(first)}` : `\\overset${braced(second)}${braced(first)}`;
    case "mfenced":
      return `${escaped(element.attribs.open ?? "(")}${parts.join(",")}${escaped(element.attribs.close ?? ")")}`;
    case "mtable":
      return `\\begin{matrix}${parts.join(" \\\\ ")}\\end{matrix}`;
    case "mtr":
      return parts.join(" & ");
    default:
      return children.length === 0 ? token(element) : parts.join("");
  }
}
