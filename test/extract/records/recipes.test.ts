import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { recordOf } from "../../../src/extract/records/record.ts";
import { Page } from "../../../src/html/page.ts";
import { headlined, jsonLd, SOUP, SOUP_RECORD } from "../../helpers/marked-up.ts";
import { prose } from "../../helpers/server.ts";

const INGREDIENTS = SOUP.recipeIngredient;
const STEPS = SOUP.recipeInstructions;

const recordIn = (body, headline = "Leek soup") => recordOf(new Page(headlined(headline, body)));
const declared = (changes) => recordIn(jsonLd({ ...SOUP, ...changes }));
const each = (tag, texts, attributes = "") => texts.map((text) => `<${tag} ${attributes}>${text}</${tag}>`).join("");
const card = (ingredients = INGREDIENTS) =>
  `<section><h2>Ingredients</h2><ul>${each("li", ingredients)}</ul><h2>Method</h2><ol>${each("li", STEPS)}</ol></section>`;

describe("a recipe in markup", () => {
  test("has every field, and where it was read", () => {
    expect(declared({})).toEqual(SOUP_RECORD);
  });

  test.for([
    ["steps with a name", STEPS.map((text) => ({ "@type": "HowToStep", name: "Next", text }))],
    ["steps with only a name", STEPS.map((name) => ({ "@type": "HowToStep", name }))],
    ["sections", STEPS.map((text) => ({ "@type": "HowToSection", name: "Part", itemListElement: [{ text }] }))],
    ["a list in a list", [STEPS]],
    ["one string of lines", STEPS.join("\r\n")],
    ["one string of numbered steps", `1. ${STEPS[0]} 2. ${STEPS[1]}`],
    ["HTML", `<ol>${each("li", STEPS)}</ol>`],
    ["escaped HTML", STEPS.map((step) => `&lt;p&gt;${step}&lt;/p&gt;`).join("")],
    ["numbers of their own", STEPS.map((step, at) => `Step ${at + 1}: ${step}`)],
  ])("has its steps from %s", ([, recipeInstructions]) => {
    expect(declared({ recipeInstructions }).instructions).toEqual(STEPS);
  });

  test.for([
    ["one string of lines", INGREDIENTS.join("<br>")],
    ["one string with commas", INGREDIENTS.join(", ")],
    [
      "links, gaps and a subheading",
      ["For the soup:", "2 <a href='/l'>leeks</a>", "1&nbsp;tbsp\n butter", "", "500 ml stock"],
    ],
    ["values with units", ["2 leeks", "1 tbsp butter", { value: 500, unitText: "ml", name: "stock" }]],
  ])("has its ingredients from %s", ([, recipeIngredient]) => {
    expect(declared({ recipeIngredient }).ingredients).toEqual(INGREDIENTS);
  });

  test("loses its entities, even doubled ones, and keeps signs that are text", () => {
    const record = declared({
      name: "Leek &amp;amp; ham",
      recipeIngredient: ["&amp;frac12; cup milk (<2% fat)", "1,5 l water"],
    });
    expect(record).toMatchObject({ name: "Leek & ham", ingredients: ["½ cup milk (<2% fat)", "1,5 l water"] });
  });

  test("gives back any plain lines as they are", () => {
    const line = fc.stringMatching(/^\d{1,3} [a-zé]{3,9}(?:, [a-z]{2,9}| \([a-z]{2,9}\)| & [a-z]{2,9})?$/);
    const property = fc.property(fc.array(line, { minLength: 2 }), (recipeIngredient) => {
      expect(declared({ recipeIngredient }).ingredients).toEqual(recipeIngredient);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test("is read from JSON-LD that is not JSON", () => {
    const broken = `{"@type": "Recipe", "name": "Leek soup", // by hand\n "recipeIngredient": ["2 leeks", "1 9" pie dish",],}`;
    expect(recordIn(jsonLd(broken)).ingredients).toEqual(["2 leeks", '1 9" pie dish']);
  });

  test.for([
    ["microdata", 'itemscope itemtype="https://schema.org/Recipe"', "itemprop"],
    ["rdfa", 'vocab="https://schema.org/" typeof="Recipe"', "property"],
  ])("is read from %s", ([origin, scope, property]) => {
    const record = recordIn(`<div ${scope}><time ${property}="cookTime" datetime="PT1H">an hour</time>
      <ul>${each("li", INGREDIENTS, `${property}="recipeIngredient"`)}</ul>
      <div ${property}="recipeInstructions">${each("p", STEPS)}</div></div>`);
    expect(record).toMatchObject({ ingredients: INGREDIENTS, instructions: STEPS, cook_time: 60 });
    expect(record.provenance).toMatchObject({ ingredients: origin, cook_time: origin });
  });

  test("survives sections that hold each other", () => {
    const circle = { "@id": "#s", "@type": "HowToSection", itemListElement: Array(40).fill({ "@id": "#s" }) };
    const record = recordIn(jsonLd([{ ...SOUP, recipeInstructions: { "@id": "#s" } }, circle]));
    expect(record).toMatchObject({ ingredients: INGREDIENTS, instructions: null });
  });

  test("is the one that the headline names, and a collection has none", () => {
    const three = jsonLd(["Rye bread", "Leek soup", "Plum tart"].map((name) => ({ ...SOUP, name })));
    expect(recordIn(three).name).toBe("Leek soup");
    expect(recordIn(three + card(), "Three things to cook")).toBeNull();
  });

  test("is none without ingredients", () => {
    expect(declared({ recipeIngredient: [] })).toBeNull();
  });
});

describe("the visible page", () => {
  test("fills in what the markup lacks", () => {
    const record = recordIn(`${jsonLd({ ...SOUP, recipeInstructions: "" })}<p>Prep time: 10 mins</p>${card()}`);
    expect(record).toMatchObject({ instructions: STEPS, prep_time: 10 });
    expect(record.provenance).toMatchObject({ ingredients: "json-ld", instructions: "page", prep_time: "page" });
  });

  test("wins over markup that has no amounts, or only one group", () => {
    const bare = recordIn(jsonLd({ ...SOUP, recipeIngredient: ["leeks", "butter", "stock"] }) + card());
    expect(bare).toMatchObject({ ingredients: INGREDIENTS, provenance: { ingredients: "page" } });
    const all = [...INGREDIENTS, "50 g stale bread", "2 tsp olive oil", "20 g hard cheese"];
    expect(recordIn(jsonLd(SOUP) + card(all)).ingredients).toEqual(all);
  });

  test("gives a recipe without any markup", () => {
    const facts = "<dl><dt>Total time</dt><dd>1 hr 5 mins</dd></dl><p>Serves 4 | Cook: 50 min</p>";
    expect(
      recordIn(`${each("p", prose("soup"))}${facts}${card()}<h2>Notes</h2><ol><li>It keeps for a day.</li></ol>`),
    ).toMatchObject({
      name: "Leek soup",
      ingredients: INGREDIENTS,
      instructions: STEPS,
      yields: "4",
      total_time: 65,
      cook_time: 50,
      provenance: { name: "page", ingredients: "page", prep_time: null },
    });
  });

  test("has its steps after a sentence of the site's own", () => {
    const withOffer = card().replace("<ol>", "<div>Keep your screen awake while you cook.</div><ol>");
    expect(recordIn(withOffer).instructions).toEqual(STEPS);
  });

  const cells = [
    ["2", "leeks"],
    ["1 tbsp", "butter"],
    ["500 ml", "stock"],
  ];
  test.for([
    [
      "a table",
      `<table>${each(
        "tr",
        cells.map((row) => each("td", row)),
      )}</table>`,
    ],
    [
      "a grid",
      `<div>${each(
        "div",
        cells.map((row) => each("div", row)),
        'class="row"',
      )}</div>`,
    ],
    ["one paragraph", `<p>${INGREDIENTS.map((text) => `• ${text}`).join("<br>")}</p>`],
    ["groups", `<button>2x</button><ul><li>2 leeks</li></ul><h3>Base</h3><ul>${each("li", INGREDIENTS.slice(1))}</ul>`],
    ["a list that is there twice", `<ul>${each("li", INGREDIENTS)}</ul>`.repeat(2)],
  ])("has ingredients in %s", ([, list]) => {
    const record = recordIn(`<h2>Zutaten für 2</h2>${list}<h2>Zubereitung</h2>${each("p", STEPS)}`);
    expect(record).toMatchObject({ ingredients: INGREDIENTS, instructions: STEPS });
  });

  test.for([
    [
      "a cream's ingredients",
      `<h2>Ingredients</h2><ul>${each("li", ["Aqua", "Glycerin"])}</ul><h2>Directions</h2><p>Rub 5 ml into the skin.</p>`,
    ],
    [
      "a list of weights",
      `<ul>${each("li", ["2 kg tent", "900 g mat", "400 g stove"])}</ul>${each("p", prose("camping"))}`,
    ],
    ["a roundup", [1, 2, 3, 4].map((count) => card([`${count} eggs`, "1 cup milk"])).join("")],
  ])("has no recipe in %s", ([, body]) => {
    expect(recordIn(body)).toBeNull();
  });
});

describe("a script's data", () => {
  const state = (data) =>
    `<script id="__NEXT_DATA__" type="application/json">${JSON.stringify({ props: data })}</script>`;
  const soup = {
    title: "Leek soup",
    servings: 2,
    ingredientGroups: [
      {
        title: "Soup",
        ingredients: [
          { quantity: 2, name: "leeks" },
          { quantity: 1, unit: { name: "tbsp" }, name: "butter" },
        ],
      },
      { title: "Base", ingredients: [{ text: "500 ml stock" }] },
    ],
    steps: STEPS.map((description) => ({ description })),
  };

  test("gives the headline's recipe, in the application's own terms or as JSON-LD in a string", () => {
    const expected = { ingredients: INGREDIENTS, instructions: STEPS, provenance: { ingredients: "script" } };
    expect(recordIn(state({ related: [{ ...soup, title: "Plum tart" }], soup }))).toMatchObject({
      ...expected,
      yields: "2",
    });
    expect(recordIn(state({ head: JSON.stringify(SOUP) }))).toMatchObject({ ...expected, total_time: 35 });
  });

  test("gives none that the page only recommends", () => {
    expect(recordIn(state({ soup }), "The ferry returns")).toBeNull();
  });
});
