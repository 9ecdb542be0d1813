import { expect, test } from "vitest";
import { extract } from "../../src/index.ts";
import { article, prose } from "../helpers/server.ts";

const url = "https://example.com/news/1";
const withInserted = (markup) => article("bridges").replace("</p>", `</p>${markup.replaceAll("$", "$$$$")}`);
const run = async (html, options = {}) => (await extract(html, { url, ...options })).article;
const sentence = (markup) =>
  `<p>The engineers explained at some length that the load on the span is ${markup} when the tide is at its highest.</p>`;

const CLASSICS = [
  "readability",
  "justext",
  "goose",
  "boilerpipe",
  "boilerpipe:article",
  "boilerpipe:default",
  "boilerpipe:canola",
  "boilerpipe:largest",
];

test.each(["learned", ...CLASSICS])("%s keeps the paragraphs and drops the menus", async (name) => {
  const menu = `<ul>${["Sport", "Weather", "Opinion", "Puzzles"].map((item) => `<li><a href="/${item}">${item}</a></li>`).join("")}</ul>`;
  const long = ["bridges", "roads"].map((topic) => `<p>${prose(topic).join(" ")}</p>`).join("");
  const page = `<title>Report on bridges</title><div>${menu}</div><div><h1>Report on bridges</h1>${long}</div><div>${menu}</div>`;
  const { content, source } = await run(page, { order: [name] });
  expect(source).toBe(name);
  expect(content).toContain(prose("roads")[2]);
  expect(content).not.toContain("Weather");
});

test("text keeps everything that is visible", async () => {
  expect((await run(article("bridges"), { order: ["text"] })).content).toContain("Site menu");
});

test.each([
  [
    "plain MathML",
    "<math><mfrac><mrow><mo>−</mo><mi>b</mi><mo>±</mo><msqrt><msup><mi>x</mi><mn>2</mn></msup></msqrt></mrow><mi>α</mi></mfrac></math>",
    "$\\frac{-b\\pm \\sqrt{x^2}}{\\alpha}$",
  ],
  [
    "MathJax 2",
    '<span class="MathJax_Preview">xi</span><span class="MathJax"><nobr>xi</nobr></span><script type="math/tex">x_i</script>',
    "$x_i$",
  ],
  [
    "MathJax 3",
    "<mjx-container><mjx-math>xi</mjx-math><mjx-assistive-mml><math><msub><mi>x</mi><mi>i</mi></msub></math></mjx-assistive-mml></mjx-container>",
    "$x_i$",
  ],
  ["TeX awaiting a script", String.raw`\(a_1 * \beta\)`, String.raw`$a_1 * \beta$`],
  ["TeX between dollars", String.raw`$\sum_i x_i$`, String.raw`$\sum_i x_i$`],
  ["a picture of TeX", '<img class="latex" src="/f.png" alt="e^{i\\pi}">', "$e^{i\\pi}$"],
  ["prices", "$5 or $6_000", "$5 or $6_000"],
])("%s is written once, as its source", async (_name, markup, expected) => {
  expect((await run(withInserted(sentence(markup)))).markdown).toContain(`span is ${expected} when`);
});

test("words that only a style sheet parts are parted, and others are not", async () => {
  const { content } = await run(
    withInserted(
      sentence(
        '<span class="tag">heavy</span><span class="tag">Northbound</span> <b>T</b><span>en</span> H<sub>2</sub>O',
      ),
    ),
  );
  expect(content).toContain("heavy Northbound Ten H₂O");
});

test("a folded answer is text, and a hidden notice is not", async () => {
  const [answer, notice] = prose("folds");
  const { content } = await run(
    withInserted(`<div class="accordion-body" hidden><p>${answer}</p></div><div hidden><p>${notice}</p></div>`),
  );
  expect([content.includes(answer), content.includes(notice)]).toEqual([true, false]);
});

test("a forum that ships its posts as data gives them", async () => {
  const topic = JSON.stringify({
    post_stream: { posts: prose("kilns").map((text) => ({ cooked: `<p>${text}</p>` })) },
  });
  const data = JSON.stringify({ topic_7: topic }).replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  const page = `<title>Kiln questions</title><div id="data-preloaded" data-preloaded="${data}"></div><div id="app"></div><script src="/a.js"></script>`;
  expect((await run(page)).content).toBe(prose("kilns").join("\n\n"));
});

test.each(["learned", "trafilatura"])(
  "settings say whether tables, captions and comments count, for %s",
  async (name) => {
    const extras = `<table><tr><th>Span<th>Length<tr><td>North<td>40 metres<tr><td>South<td>55 metres</table>
<figure><img src="/a.jpg" alt=""><figcaption>The old crossing at dusk</figcaption></figure>`;
    const comments =
      '<section id="comments"><h2>Comments</h2><div class="comment"><p>I crossed it every day for thirty years and never felt safe.</p></div></section>';
    const page = withInserted(extras).replace("</article>", `</article>${comments}`);
    const parts = async (settings) => {
      const { content } = await run(page, { order: [name], settings });
      return ["North | 40 metres", "The old crossing", "I crossed it"].map((part) => content.includes(part));
    };
    expect(await parts({})).toEqual([true, false, false]);
    expect(await parts({ INCLUDE_TABLES: false, INCLUDE_CAPTIONS: true, INCLUDE_COMMENTS: true })).toEqual([
      false,
      true,
      true,
    ]);
  },
);

test("the minimum lengths are settings", async () => {
  const page = "<h1>SET</h1><p>This command changes one run-time parameter of the server.</p>";
  expect(await run(page)).toBeNull();
  expect(await run(page, { settings: { MIN_TITLE_CHARS: 1, MIN_CONTENT_CHARS: 20 } })).toMatchObject({ title: "SET" });
});

test.each(["<div>", "<table><tr><td>", "<ul><li>", "<b>", "<math><mrow>"])(
  "%s nested 100,000 deep is refused",
  async (tag) => {
    const { article, attempts } = await extract(tag.repeat(100_000) + prose("depth").join(" "));
    expect([article, attempts[0].reason]).toEqual([null, "too_nested"]);
  },
);
