// Small pages with schema.org markup.

export const jsonLd = (data) =>
  `<script type="application/ld+json">${typeof data === "string" ? data : JSON.stringify(data).replaceAll("</", "<\\/")}</script>`;

export const headlined = (headline, body = "") =>
  `<!doctype html><html lang="en"><head><title>${headline} | Harbour Notes</title></head><body><main><h1>${headline}</h1>${body}</main></body></html>`;

export const SOUP = {
  "@type": "Recipe",
  name: "Leek soup",
  recipeIngredient: ["2 leeks", "1 tbsp butter", "500 ml stock"],
  recipeInstructions: ["Soften the leeks in the butter.", "Add the stock and simmer."],
  recipeYield: ["2", "2 bowls"],
  totalTime: "PT35M",
};

export const SOUP_RECORD = {
  type: "recipe",
  name: "Leek soup",
  ingredients: SOUP.recipeIngredient,
  instructions: SOUP.recipeInstructions,
  yields: "2 bowls",
  total_time: 35,
  prep_time: null,
  cook_time: null,
  provenance: {
    name: "json-ld",
    ingredients: "json-ld",
    instructions: "json-ld",
    yields: "json-ld",
    total_time: "json-ld",
    prep_time: null,
    cook_time: null,
  },
};
