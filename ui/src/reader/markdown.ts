// Reads an item's Markdown into a tree, allowing for the ways in which scrapai's own differs from CommonMark.
import MarkdownIt, { type StateInline, type Token } from "markdown-it";

export interface MarkdownNode {
  token: Token;
  children: MarkdownNode[];
}

/** The parser drops whatever is nested more deeply than this. */
const MAX_NESTING = 100;
/** A dollar sign in the text is not escaped, so a formula is told from two prices by what touches its signs. */
const FORMULA = /\$\$[^$`\n]+\$\$|\$(?!\s)(?:\\.|[^$`\\\n])+(?<!\s)\$(?![a-z\d])/iy;
const LINK_OR_BOLD = /\]\(http|\*\*/;

/** TeX is written as it is, and would lose its backslashes and stars if it were read as Markdown. */
function readFormula(state: StateInline, isOnlyLooking: boolean): boolean {
  FORMULA.lastIndex = state.pos;
  const [tex] = FORMULA.exec(state.src) ?? [];
  if (!tex || state.pos + tex.length > state.posMax || LINK_OR_BOLD.test(tex)) return false;
  if (!isOnlyLooking) state.push("formula", "", 0).content = tex;
  state.pos += tex.length;
  return true;
}

const parser = new MarkdownIt({ html: false, maxNesting: MAX_NESTING });
// A link that the parser refused would stay in the text with its brackets. `OutsideLink` judges them instead.
parser.validateLink = () => true;
parser.inline.ruler.before("escape", "formula", readFormula);

/** The text's own stars and tildes are escaped, so any other is a mark, even between punctuation and a letter: `**注：**本`. */
parser.inline.State = class extends parser.inline.State {
  override scanDelims(start: number, canSplitWord: boolean) {
    const run = super.scanDelims(start, canSplitWord);
    if (!canSplitWord) return run;
    const isText = (at: number) => /\S/.test(this.src.charAt(at));
    return { ...run, can_open: isText(start + run.length), can_close: isText(start - 1) };
  }
};

function treeOf(tokens: Token[]): MarkdownNode[] {
  const top: MarkdownNode[] = [];
  const open = [top];
  for (const token of tokens) {
    if (token.nesting === -1) {
      open.pop();
      continue;
    }
    const node = { token, children: treeOf(token.children ?? []) };
    open.at(-1)?.push(node);
    if (token.nesting === 1) open.push(node.children);
  }
  return top;
}

/** Undefined for a text that is nested too deeply to be read whole. */
export function readMarkdown(markdown: string): MarkdownNode[] | undefined {
  const tokens = parser.parse(markdown, {});
  return tokens.some(({ level }) => level >= MAX_NESTING - 1) ? undefined : treeOf(tokens);
}

export function textOf({ token, children }: MarkdownNode): string {
  return children.length > 0 ? children.map(textOf).join("") : token.content;
}
