import { expect, test } from "vitest";
import { article, links, reply, serve } from "../helpers/server.ts";
import { bodyOf, crawlFile, importProblems } from "../helpers/spider-run.ts";

const json = (value) => reply(200, { "content-type": "application/json" }, JSON.stringify(value));

async function fieldsOf(page, extract, routes = {}) {
  const site = await serve({ "/p/1": page, ...routes });
  const { rows, said } = await crawlFile({
    start_urls: [`${site.url}/p/1`],
    callbacks: { parse_it: { extract } },
    settings: { EXTRACTOR_ORDER: [] },
  });
  return { row: rows[0], site, said };
}

test("each directive key gives its value", async () => {
  const level = (depth) => ({
    type: "nested_list",
    selector: `.d${depth}`,
    extract: { id: { css: "::attr(id)" }, ...(depth < 4 && { inner: level(depth + 1) }) },
  });
  const { row, site } = await fieldsOf(
    `<h1> Big <b>bold</b> news </h1><a href="../x?a=1&amp;b=2">x</a><ul><li id="r1">one</li><li id="r2">two</li></ul><section><h2>Part</h2><p>Some <em>text</em></p></section>
     <time>3 March 2024</time><div class="d1" id="a"><div class="d2" id="b"><div class="d3" id="c"><div class="d4" id="d"></div></div></div></div>`,
    {
      element: { css: "b" },
      own: { css: "h1::text" },
      below: { css: "h1 ::text", get_all: true },
      href: { css: "a::attr(href)" },
      wins: { css: "b::text", xpath: "//li/text()" },
      path: { xpath: "//li[2]/text()" },
      none: { css: "table" },
      empty: { css: "table", get_all: true },
      text: { css: "li", to_text: true },
      markdown: { css: "section", to_markdown: true },
      rows: {
        type: "nested_list",
        selector: "li",
        extract: { id: { css: "::attr(id)" }, own: { xpath: "./text()" }, page: { xpath: "//b/text()" } },
      },
      deep: level(1),
      published_date: { css: "time::text" },
      source: { css: "li::text" },
      html: { css: "li::text" },
      metadata: { css: "li::text" },
    },
  );
  expect(row).toMatchObject({
    url: `${site.url}/p/1`,
    callback: "parse_it",
    element: "<b>bold</b>",
    own: " Big ",
    below: [" Big ", "bold", " news "],
    href: "../x?a=1&b=2",
    wins: "bold",
    path: "two",
    none: null,
    empty: [],
    text: "one two",
    markdown: "## Part\n\nSome *text*",
    rows: [
      { id: "r1", own: "one", page: "bold" },
      { id: "r2", own: "two", page: "bold" },
    ],
    deep: [{ id: "a", inner: [{ id: "b", inner: [{ id: "c", inner: [] }] }] }],
    published_date: "2024-03-03",
    source: "custom",
    field_source: "one",
    field_html: "one",
    metadata: "one",
  });
});

test("each processor treats text, lists and null as Python ScrapAI does", async () => {
  const cast = (to) => ({ type: "cast", to });
  const date = (more) => ({ type: "parse_datetime", ...more });
  const cases = [
    [" A b ", { type: "strip" }, "A b"],
    [[" A ", " b"], { type: "strip" }, ["A", "b"]],
    [null, { type: "strip" }, null],
    [["A", "É"], { type: "lowercase" }, ["a", "é"]],
    ["a.b.c", { type: "replace", old: ".", new: "$&" }, "a$&b$&c"],
    [["a-", "-"], { type: "replace", old: "-", new: "" }, ["a", ""]],
    ["id 42", { type: "regex", pattern: "(?P<n>\\d+)" }, "42"],
    ["id 42", { type: "regex", pattern: "\\d+", group: 0 }, "42"],
    ["id", { type: "regex", pattern: "(\\d+)" }, "id"],
    ["id 42", { type: "regex", pattern: "\\d+" }, "id 42"],
    ["id 42", { type: "regex", pattern: "(" }, "id 42"],
    [["a1"], { type: "regex", pattern: "(\\d)" }, ["a1"]],
    [" 42 ", cast("int"), 42],
    ["2.5", cast("int"), null],
    ["1,200", cast("int"), null],
    ["2.5", [cast("float"), cast("int")], 2],
    ["", cast("float"), null],
    ["YES", cast("bool"), true],
    ["maybe", cast("bool"), false],
    [["1"], cast("int"), null],
    [["x"], cast("bool"), true],
    [null, cast("str"), null],
    ["7", [cast("int"), cast("str")], "7"],
    ["7", cast("decimal"), "7"],
    [["a", "b"], { type: "join" }, "a b"],
    [["a", "b"], { type: "join", separator: ", " }, "a, b"],
    ["a", { type: "join" }, "a"],
    ["", { type: "default", default: "x" }, "x"],
    [[], { type: "default", value: 0 }, 0],
    [null, { type: "default", default: false }, false],
    ["0", [cast("int"), { type: "default", default: 9 }], 0],
    [" 31/01/2025 ", date({ format: "%d/%m/%Y" }), "2025-01-31"],
    ["Fri, 31 Jan 25 02:05 PM +0100", date({ format: "%a, %d %b %y %I:%M %p %z" }), "2025-01-31T14:05:00+01:00"],
    ["31/02/2025", date({ format: "%d/%m/%Y" }), null],
    ["31/01/2025 x", date({ format: "%d/%m/%Y" }), null],
    ["03/04/2025", date(), "2025-03-04"],
    ["5. März 2025", date({ languages: ["de"] }), "2025-03-05"],
    ["2 days ago", date(), expect.stringContaining(new Date(Date.now() - 2 * 86_400_000).toISOString().slice(0, 7))],
    ["no date", date(), null],
    [["2025-01-31"], date(), null],
  ];
  const page = cases
    .flatMap(([given], index) => [given ?? []].flat().map((value) => `<i class="c${index}" title="${value}"></i>`))
    .join("");
  const extract = cases.map(([given, steps], index) => [
    `c${index}`,
    { css: `.c${index}::attr(title)`, get_all: Array.isArray(given), processors: [steps].flat() },
  ]);
  const { row } = await fieldsOf(page, Object.fromEntries(extract));
  expect(cases.map(([given, steps], index) => [given, steps, row[`c${index}`]])).toEqual(cases);
});

test("a bad directive or processor fails the import", async () => {
  const ajax = { type: "ajax_nested_list", ajax_url: "/x", selector: "li", extract: { a: { css: "a" } } };
  const problems = await importProblems({
    callbacks: {
      one: {
        extract: {
          a: {},
          b: { css: "b", get_all: true, to_text: true },
          c: { css: "c", processors: [{ type: "strpi" }] },
          d: { css: "d", processors: [{ type: "replace", old: "x" }] },
          e: { type: "nested_list", selector: "li", extract: { f: ajax } },
        },
      },
      two: { extract: { g: ajax }, iterate: { selector: "li", follow: { url: { css: "a" }, callback: "one" } } },
      three: {
        iterate: {
          selector: "li",
          follow: { url: { css: "a" }, callback: "one" },
          url_context: { h: { regex: "no group" } },
        },
      },
    },
  });
  expect(
    Object.keys(problems)
      .map((key) => key.replace(/^callbacks\./, ""))
      .sort(),
  ).toEqual([
    "one.extract.a",
    "one.extract.b",
    "one.extract.c.processors[0].type",
    "one.extract.d.processors[0].new",
    "one.extract.e.extract.f",
    "three.iterate.url_context.h.regex",
    "two.extract.g",
  ]);
});

test("each AJAX key has its effect", async () => {
  const comments = [
    { id: 1, parent: 0, body: { text: "<p>First &amp; best</p>" } },
    { id: 2, parent: 1, body: { text: "Reply" } },
    { id: 3, parent: 99, body: { text: "Orphan" } },
  ];
  const paged = (request, response) => {
    const query = new URL(request.url, "http://x").searchParams;
    const page = Number(query.get("page"));
    const size = Number(query.get("per_page"));
    json(query.get("post") === "77" ? comments.slice((page - 1) * size, page * size) : [])(request, response);
  };
  const ajax = { type: "ajax_nested_list", post_id_css: "body::attr(class)", post_id_regex: "postid-(\\d+)" };
  const inJson = {
    ...ajax,
    ajax_method: "GET",
    selector: "unused",
    response_type: "json_array",
    ajax_per_page: 2,
    extract: { id: { json_path: "id" }, up: { json_path: "parent" }, text: { json_path: "body.text" } },
  };
  const { row, said } = await fieldsOf(
    '<body class="single postid-77"><h1>Kettle</h1>',
    {
      title: { css: "h1::text" },
      posted: {
        ...ajax,
        ajax_url: "../form",
        ajax_data: { action: "list", id: "{post_id}" },
        response_json_field: "data.html",
        selector: "li",
        extract: { text: { css: "::text" } },
      },
      bare: {
        type: "ajax_nested_list",
        ajax_url: "/form",
        response_json_field: "data.html",
        selector: "li",
        extract: { text: { css: "::text" } },
      },
      thread: {
        ...inJson,
        ajax_url: "/comments",
        ajax_data: { post: "{post_id}" },
        nest_replies: true,
        comment_id_field: "id",
        parent_id_field: "up",
        replies_field: "answers",
      },
      cut: { ...inJson, ajax_url: "/failing" },
      stats: {
        ...ajax,
        ajax_url: "/stats/{post_id}",
        response_type: "json_object",
        selector: "unused",
        extract: { likes: { json_path: "counts.1" } },
      },
    },
    {
      "/form": async (request, response) =>
        json({
          data: { html: `<li>${request.method}</li><li>${(await bodyOf(request)).replace("&", ";") || "empty"}</li>` },
        })(request, response),
      "/comments": paged,
      "/failing": (request, response, hits) =>
        (hits === 1 ? json(comments.slice(0, 2)) : reply(500))(request, response),
      "/stats/77": json({ counts: [5, 12] }),
    },
  );
  expect(row).toMatchObject({
    posted: [{ text: "POST" }, { text: "action=list;id=77" }],
    bare: [{ text: "POST" }, { text: "empty" }],
    thread: [
      { id: 1, text: "First & best", answers: [{ id: 2, answers: [] }] },
      { id: 3, answers: [] },
    ],
    cut: [{ id: 1 }, { id: 2 }],
    likes: 12,
  });
  expect(said).toMatch(/"cut" may be incomplete.*HTTP 500/);
});

test.each(["parse_detail", "parse_article"])("iterate hands a row and its URL's context on to %s", async (callback) => {
  const site = await serve({
    "/": links("/list/tools"),
    "/list/tools":
      '<table><tr><td class="rank">1</td><td><a href="/go?to=/a/1">One</a></td></tr><tr><td class="rank">2</td><td>No link</td></tr></table>',
    "/a/1": article("saws"),
  });
  const { rows } = await crawlFile({
    start_urls: [site.url],
    rules: [{ allow: ["/list/"], callback: "parse_list" }],
    callbacks: {
      parse_list: {
        extract: {
          rank: { css: ".rank::text", processors: [{ type: "cast", to: "int" }] },
          title: { css: "a::text" },
          kind: { css: "a::text" },
        },
        iterate: {
          selector: "tr",
          follow: { url: { css: "a::attr(href)", processors: [{ type: "regex", pattern: "to=(.*)" }] }, callback },
          url_context: { kind: { regex: "/list/(\\w+)" }, year: { regex: "/(\\d{4})/x" } },
        },
      },
      parse_detail: { extract: { title: { css: "h1::text" } } },
    },
  });
  expect(rows).toMatchObject([{ url: `${site.url}/a/1`, rank: 1, kind: "tools", year: null, title: "Report on saws" }]);
});
