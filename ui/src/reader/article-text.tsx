// An item's text, set for reading. Markdown becomes React's elements and never HTML, and no image is loaded.
import "@fontsource-variable/source-serif-4/wght.css";
import "@fontsource-variable/source-serif-4/wght-italic.css";
import { Image } from "lucide-react";
import { createElement, Fragment, type ReactNode, useMemo } from "react";
import { classes } from "../design/classes.ts";
import { CodeBlock } from "../design/code.tsx";
import { OutsideLink } from "../design/outside-link.tsx";
import { Table } from "../design/table.tsx";
import styles from "./article-text.module.css";
import { directionOf, languageTag } from "./direction.ts";
import { type MarkdownNode, readMarkdown, textOf } from "./markdown.ts";

interface Surroundings {
  baseUrl: string | undefined;
  isInLink?: boolean;
}

function addressIn({ token }: MarkdownNode, attribute: string, { baseUrl }: Surroundings): string {
  try {
    return new URL(String(token.attrGet(attribute)), baseUrl).href;
  } catch {
    return "";
  }
}

function imageOf(node: MarkdownNode, around: Surroundings): ReactNode {
  const words = (
    <>
      <Image role="img" aria-label="Image:" aria-hidden={false} />
      {textOf(node) || "Image"}
    </>
  );
  if (around.isInLink) return <span className={styles.image}>{words}</span>;
  return (
    <OutsideLink url={addressIn(node, "src", around)} className={styles.image}>
      {words}
    </OutsideLink>
  );
}

function elementsOf(nodes: MarkdownNode[], around: Surroundings): ReactNode {
  return nodes.map((node, index) => <Fragment key={index}>{elementOf(node, around)}</Fragment>);
}

function elementOf(node: MarkdownNode, around: Surroundings): ReactNode {
  const { token } = node;
  const inner = (more?: Partial<Surroundings>) => elementsOf(node.children, { ...around, ...more });
  const dir = token.block && token.level === 0 ? directionOf(textOf(node)) : undefined;
  switch (token.type) {
    case "inline":
      return inner();
    case "softbreak":
      return " ";
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    case "code_inline":
      return <code dir="ltr">{token.content}</code>;
    case "formula":
      return (
        <code dir="ltr" className={classes(styles.formula, token.content.startsWith("$$") && styles.apart)}>
          {token.content}
        </code>
      );
    case "fence":
    case "code_block":
      return <CodeBlock>{token.content}</CodeBlock>;
    case "image":
      return imageOf(node, around);
    case "link_open":
      return <OutsideLink url={addressIn(node, "href", around)}>{inner({ isInLink: true })}</OutsideLink>;
    case "heading_open":
      // The item's title is the first level.
      return createElement(token.tag === "h1" ? "h2" : token.tag, { dir }, inner());
    case "list_item_open":
      // A list may start at any number, and go on after a paragraph.
      return <li value={token.info || undefined}>{inner()}</li>;
    case "table_open":
      return (
        <div className={styles.table} dir={dir}>
          <Table label="Table">{inner()}</Table>
        </div>
      );
    case "thead_open":
      // Markdown makes a table without headings have empty ones.
      return textOf(node) === "" ? null : <thead>{inner()}</thead>;
    default:
      if (token.nesting === 0) return token.content;
      return token.hidden ? inner() : createElement(token.tag, { dir }, inner());
  }
}

function plainParagraphs(text: string): ReactNode {
  return text.split(/\n{2,}/).map((paragraph, index) => (
    <p key={index} className={styles.plain} dir={directionOf(paragraph)}>
      {paragraph}
    </p>
  ));
}

interface ArticleTextProps {
  markdown: string | null | undefined;
  /** Shown as it is if there is no Markdown. */
  plainText?: string | null;
  /** Relative links count from here. */
  baseUrl?: string | null;
  /** The item's `metadata.language`. */
  lang?: unknown;
  /** For a sample, or a text beside its page. */
  isCompact?: boolean;
}

export function ArticleText({ markdown, plainText, baseUrl, lang, isCompact }: ArticleTextProps) {
  const text = useMemo(() => {
    const nodes = markdown ? readMarkdown(markdown) : undefined;
    return nodes ? elementsOf(nodes, { baseUrl: baseUrl || undefined }) : plainParagraphs(plainText ?? markdown ?? "");
  }, [markdown, plainText, baseUrl]);
  return (
    <div className={classes(styles.text, isCompact && styles.compact)} lang={languageTag(lang)}>
      {text}
    </div>
  );
}
