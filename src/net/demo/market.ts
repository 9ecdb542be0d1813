// The demo site's market, whose prices change from day to day. A POST to /market/next-day moves its calendar on.

interface Ware {
  sku: string;
  name: string;
  price: string;
}

interface MarketDay {
  name: string;
  news: string;
  wares: Ware[];
  looks: "table" | "cards" | "down";
}

interface MarketReply {
  status: number;
  type: "text/html" | "text/plain";
  body: string;
}

const WARES_PER_PAGE = 4;

const MONDAY: Ware[] = [
  { sku: "crab", name: "Dressed crab", price: "8.50" },
  { sku: "samphire", name: "Marsh samphire", price: "3.20" },
  { sku: "kippers", name: "Oak-smoked kippers", price: "5.75" },
  { sku: "mussels", name: "Rope-grown mussels", price: "6.00" },
  { sku: "oysters", name: "Six native oysters", price: "12.00" },
  { sku: "salt", name: "Flaked sea salt", price: "2.40" },
  { sku: "shrimps", name: "Potted shrimps", price: "4.90" },
];

const repriced = (wares: Ware[], sku: string, price: string) =>
  wares.map((ware) => (ware.sku === sku ? { ...ware, price } : ware));

const TUESDAY = repriced(MONDAY, "crab", "7.25").filter(({ sku }) => sku !== "samphire");
const THURSDAY = repriced(TUESDAY, "oysters", "13.50");

const DAYS: MarketDay[] = [
  { name: "Monday", news: "The market is as it began.", wares: MONDAY, looks: "table" },
  { name: "Tuesday", news: "The crab is cheaper, and the samphire is gone.", wares: TUESDAY, looks: "table" },
  { name: "Wednesday", news: "The market's server is down.", wares: TUESDAY, looks: "down" },
  { name: "Thursday", news: "The market is back, with a new design.", wares: THURSDAY, looks: "cards" },
];

function table(wares: Ware[], nextUrl: string | undefined): string {
  const rows = wares.map(
    ({ sku, name, price }) => `<tr><td><a href="/market/wares/${sku}">${name}</a></td><td>£${price}</td></tr>`,
  );
  return `<table id="wares"><thead><tr><th>Ware</th><th>Price</th></tr></thead><tbody>
${rows.join("\n")}
</tbody></table>${nextUrl ? `<a class="next" href="${nextUrl}">Next</a>` : ""}`;
}

function cards(wares: Ware[], nextUrl: string | undefined): string {
  const card = ({ sku, name, price }: Ware) =>
    `<div class="card"><p class="price">£${price}</p><h2><a href="/market/wares/${sku}">${name}</a></h2></div>`;
  return `<div class="cards">
${wares.map(card).join("\n")}
</div>${nextUrl ? `<a rel="next" href="${nextUrl}">More wares</a>` : ""}`;
}

function listing({ wares, looks }: MarketDay, number: number): string | undefined {
  const end = number * WARES_PER_PAGE;
  const shown = wares.slice(end - WARES_PER_PAGE, end);
  const nextUrl = end < wares.length ? `/market/page/${number + 1}` : undefined;
  return shown.length === 0 ? undefined : `<h1>Market</h1>${(looks === "cards" ? cards : table)(shown, nextUrl)}`;
}

function warePage({ sku, name, price }: Ware): string {
  const offers = { "@type": "Offer", price, priceCurrency: "GBP", availability: "https://schema.org/InStock" };
  const product = { "@context": "https://schema.org", "@type": "Product", name, sku, offers };
  return `<script type="application/ld+json">${JSON.stringify(product)}</script>
<h1>${name}</h1><p class="price">£${price}</p><button>Add to basket</button>`;
}

/** `frame` makes a whole page of a title and its main part. The result gives nothing for a path that the market lacks. */
export function openMarket(frame: (title: string, main: string) => string) {
  let daysPassed = 0;
  const today = () => DAYS[daysPassed % DAYS.length] as MarketDay;

  function pageAt(path: string): string | undefined {
    const ware = today().wares.find(({ sku }) => path === `/market/wares/${sku}`);
    if (ware) return frame(ware.name, warePage(ware));
    const number = path === "/market/" ? "1" : /^\/market\/page\/([1-9])$/.exec(path)?.[1];
    const main = number && listing(today(), Number(number));
    return main && frame("Market", main);
  }

  return (method: string | undefined, path: string): MarketReply | undefined => {
    if (!path.startsWith("/market/")) return undefined;
    if (method === "POST" && path === "/market/next-day") {
      daysPassed++;
      return { status: 200, type: "text/plain", body: `It is ${today().name}. ${today().news}\n` };
    }
    if (today().looks === "down") return { status: 503, type: "text/plain", body: "The market is down.\n" };
    const body = pageAt(path);
    return body ? { status: 200, type: "text/html", body } : undefined;
  };
}
