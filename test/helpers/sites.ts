// Small sites with enough variety to learn from.
import { seededRandom } from "../../src/core/random.ts";

const WORDS =
  "harbour tide ferry market council school garden bridge winter morning people water street season orchard library tunnel railway baker museum festival river meadow budget engineer teacher window lantern village workshop".split(
    " ",
  );
export const AUTHORS = ["Ada Lane", "Omar Reyes", "Mei Chen", "Tom Okafor"];
export const PLEA = "Sign up to our weekly newsletter, and get the best of the Gazette in your inbox every Friday.";
export const SHARED = "The council did not answer our request for a comment before this story went to press.";

export function story(number) {
  const random = seededRandom(number + 1);
  const word = () => WORDS[Math.floor(random() * WORDS.length)];
  const sentence = () =>
    `The ${word()} by the ${word()} was closed for ${word()} work, and a ${word()} from the ${word()} said that the ${word()} would wait.`;
  const paragraphs = Array.from({ length: 5 + (number % 3) }, () => `${sentence()} ${sentence()}`);
  if (number % 5 === 0) paragraphs.splice(2 + (number % 2), 0, SHARED);
  const title = `New ${word()} plan for ${word()} number ${number}`;
  const date = new Date(Date.UTC(2025, 0, 1 + number * 9)).toISOString().slice(0, 10);
  const section = ["town", "sport", "arts"][number % 3];
  return {
    title,
    date,
    section,
    paragraphs,
    author: AUTHORS[number % 4],
    path: `/${section}/${date.replaceAll("-", "/")}/${title.toLowerCase().replaceAll(" ", "-")}/`,
  };
}

const MENU = ["/", "/town/", "/sport/", "/about/", "/login", "/calendar/2025/06/", "/search?q=x"]
  .map((href) => `<a href="${href}">${href}</a>`)
  .join(" ");
export const layout = (title, main, head = "") =>
  `<!doctype html><html lang="en"><title>${title} | Gazette</title>${head}<nav>${MENU}</nav><main>${main}</main><footer>The Gazette</footer>`;
const body = ({ paragraphs }) => [...paragraphs, PLEA].map((text) => `<p>${text}</p>`).join("");

export const DESIGNS = {
  first: (own) =>
    `<article><h1 class="headline">${own.title}</h1><p class="byline">By <a class="author" href="/author/${own.author.slice(0, 3)}/">${own.author}</a>, <time class="date" datetime="${own.date}">${own.date}</time></p><div class="story-body">${body(own)}</div><a class="section" href="/${own.section}/">${own.section}</a></article>`,
  // The dates of publication and of the update are equal, and the wrong one comes first.
  second: (own) =>
    `<div class="x9f3k2"><p><span class="updated">Updated <time datetime="${own.date}">${own.date}</time></span></p><h2 class="lead">${own.title}</h2><dl><dt>Editor</dt><dd>Ada Lane</dd><dt>Written by</dt><dd>${own.author}</dd><dt>Published</dt><dd><time datetime="${own.date}">${own.date}</time></dd><dt>Filed under</dt><dd>${own.section}</dd></dl><section class="text">${body(own)}</section></div>`,
};

/** Routes for a news site with sections, paged listings, and a calendar and filters that never end. */
export function newsSite(count, design = DESIGNS.first) {
  const stories = Array.from({ length: count }, (_, index) => story(count - 1 - index));
  const routes = Object.fromEntries(stories.map((own) => [own.path, layout(own.title, design(own))]));
  const listing = (path, own) => {
    for (let page = 1; (page - 1) * 6 < own.length; page++) {
      const teasers = own
        .slice((page - 1) * 6, page * 6)
        .map(
          ({ path, title, paragraphs }) =>
            `<article><h2><a href="${path}">${title}</a></h2><p>${paragraphs[0]}</p></article>`,
        );
      const next = page * 6 < own.length ? `<a href="${path}page/${page + 1}/">Older</a>` : "";
      routes[page === 1 ? path : `${path}page/${page}/`] = layout(
        "Latest",
        `<h1>Latest</h1>${teasers.join("")}${next}<a href="${path}?sort=oldest&page=${page}">Oldest first</a>`,
      );
    }
  };
  listing("/", stories);
  for (const section of ["town", "sport", "arts"])
    listing(
      `/${section}/`,
      stories.filter((own) => own.section === section),
    );
  for (const author of AUTHORS)
    listing(
      `/author/${author.slice(0, 3)}/`,
      stories.filter((own) => own.author === author),
    );
  routes["/about/"] = layout("About us", `<h1>About us</h1>${body(story(999))}`);
  routes["/login"] = layout("Log in", '<h1>Log in</h1><form><input name="user"><input type="password"></form>');
  routes["*"] = (request, response) => {
    const year = Number(/^\/calendar\/(\d+)/.exec(request.url)?.[1]);
    response
      .writeHead(year ? 200 : 404, { "content-type": "text/html" })
      .end(layout("Calendar", `<h1>Calendar</h1><a href="/calendar/${year + 1}/06/">Next</a>`));
  };
  return { routes, stories };
}

export const SELECTORS = {
  title: "h1.headline",
  content: ".story-body",
  author: "a.author",
  date: "time.date",
  section: "a.section",
};

export function newsSpider(site, settings = {}) {
  return {
    name: "test",
    start_urls: [`${site.url}/`],
    rules: [{ allow: ["/\\d{4}/\\d\\d/\\d\\d/"], callback: "parse_article" }, { allow: ["/page/\\d+/$"] }],
    settings: {
      AUTOTHROTTLE_ENABLED: false,
      RETRY_ENABLED: false,
      EXTRACTOR_ORDER: ["custom", "learned"],
      CUSTOM_SELECTORS: SELECTORS,
      ...settings,
    },
  };
}

export function product(number) {
  const reviews = Array.from({ length: 1 + (number % 3) }, (_, index) => ({
    by: AUTHORS[(number + index) % 4],
    stars: 1 + ((number + index * 2) % 5),
  }));
  return {
    path: `/product/${100 + number}`,
    name: `Kettle ${WORDS[number]}`,
    price: 20 + number * 3,
    was: number % 2 ? 90 + number : null,
    colours: WORDS.slice(number, number + 2),
    reviews,
  };
}

/** `draw` makes a product's page. */
export function shopSite(count, draw) {
  const products = Array.from({ length: count }, (_, number) => product(number));
  const cards = products.map(({ path, name, price }) => `<li><a href="${path}">${name}</a> £${price}</li>`).join("");
  const page = (title, main) =>
    `<title>${title}</title><nav><a href="/">Shop</a> <a href="/cart">Cart</a></nav><p class="banner">Free delivery over <b>£50</b></p><main>${main}</main>`;
  return {
    products,
    routes: {
      "/": page("Shop", `<h1>Kettles</h1><ul>${cards}</ul><a href="/?colour=red&size=2">Red</a>`),
      ...Object.fromEntries(products.map((own) => [own.path, page(own.name, draw(own))])),
    },
  };
}
