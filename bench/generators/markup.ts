import type { Article, Block } from "./content.ts";

type Format = (block: Block) => string;

export const render = (blocks: Block[], format: Format) => blocks.map(format).join("\n\n");

export const plainText: Format = (block) => {
  if (block.type === "list") return block.items.join("\n\n");
  if (block.type === "table") return [block.header, ...block.rows].map((row) => row.join(" ")).join("\n\n");
  return block.text;
};

export const markdown: Format = (block) => {
  switch (block.type) {
    case "paragraph":
      return block.text;
    case "heading":
      return `## ${block.text}`;
    case "quote":
      return `> ${block.text}`;
    case "list":
      return block.items.map((item) => `- ${item}`).join("\n");
    case "table":
      return [block.header, block.header.map(() => "---"), ...block.rows]
        .map((row) => `| ${row.join(" | ")} |`)
        .join("\n");
  }
};

export const underlined = (text: string, mark: string) => `${text}\n${mark.repeat(text.length)}`;

export const restructuredText: Format = (block) => {
  switch (block.type) {
    case "heading":
      return underlined(block.text, "-");
    case "quote":
      return `.. epigraph::\n\n   ${block.text}`;
    case "table":
      return `.. csv-table::\n   :header-rows: 1\n${[block.header, ...block.rows].map((row) => `\n   ${row.join(",")}`).join("")}`;
    default:
      return markdown(block);
  }
};

const wordPressBlock = (name: string, html: string) => `<!-- wp:${name} -->${html}<!-- /wp:${name} -->`;

const tableRow = (tag: string, cells: string[]) =>
  `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join("")}</tr>`;

export const gutenberg: Format = (block) => {
  switch (block.type) {
    case "paragraph":
      return wordPressBlock("paragraph", `<p>${block.text}</p>`);
    case "heading":
      return wordPressBlock("heading", `<h2>${block.text}</h2>`);
    case "quote":
      return wordPressBlock("quote", `<blockquote class="wp-block-quote"><p>${block.text}</p></blockquote>`);
    case "list":
      return wordPressBlock("list", `<ul>${block.items.map((item) => `<li>${item}</li>`).join("")}</ul>`);
    case "table": {
      const rows = block.rows.map((row) => tableRow("td", row)).join("");
      const table = `<table><thead>${tableRow("th", block.header)}</thead><tbody>${rows}</tbody></table>`;
      return wordPressBlock("table", `<figure class="wp-block-table">${table}</figure>`);
    }
  }
};

/** JSON values are valid YAML, and need no thought about quoting. */
export function withFrontMatter(fields: Record<string, unknown>, body: string): string {
  const lines = Object.entries(fields).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return ["---", ...lines, "---", "", body, ""].join("\n");
}

export const docsMarkdown = ({ title, body }: Article) => `# ${title}\n\n${render(body, markdown)}\n`;
