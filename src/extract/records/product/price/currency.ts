// The currency of a product's price.
import type { Page } from "../../../../html/page.ts";
import { declaredLanguage } from "../../../metadata/markup/meta-tags.ts";
import { type Found, found } from "../candidates.ts";
import { statedOffersAt, statedProducts } from "../declared/stated.ts";
import { currenciesOfSign, isCurrencyOf } from "./currencies.ts";
import { shownPricesOf } from "./shown-prices.ts";

/** As in `"currencyCode":"CAD"`, `data-currency="CAD"` and Shopify's `currency = {"active":"CAD"`. */
const CURRENCY_SETTING = /[cC]urrency(?:_?[cC]ode)?\\?["']?\s?[:=]\s?(?:\{"active":)?\\?["']([A-Z]{3})\\?["']/g;
/** As in `/ca/`, `/en-ca/` and `/en_CA/`. */
const COUNTRY_IN_PATH = /^\/(?:[a-z]{2}[-_])?([a-z]{2})\//i;
const LANGUAGE_COUNTRIES: Record<string, string> = {
  ja: "jp",
  zh: "cn",
  sv: "se",
  da: "dk",
  nb: "no",
  no: "no",
  ru: "ru",
  ro: "ro",
};

let knownCodes: Set<string> | undefined;

/** Markup sometimes has a sign where a code belongs, or the code that the rouble had until 1998. */
function codeOf(written: string | undefined): string | undefined {
  if (written === undefined) return undefined;
  knownCodes ??= new Set(Intl.supportedValuesOf("currency"));
  const code = written.trim().toUpperCase().replace("RUR", "RUB");
  if (knownCodes.has(code)) return code;
  const meanings = currenciesOfSign(written.trim());
  return meanings.length === 1 ? meanings[0] : undefined;
}

/** The one currency among `codes` that the page's scripts and attributes are set to. */
function configuredCurrency(page: Page, codes: string[] | undefined): string | undefined {
  const configured = new Set(Array.from(page.html.matchAll(CURRENCY_SETTING), ([, code]) => codeOf(code)));
  const fitting = [...configured].filter((code) => code !== undefined && (codes?.includes(code) ?? true));
  return fitting.length === 1 ? fitting[0] : undefined;
}

/** The countries that the page may be meant for, the best sign first. */
function countriesOf(page: Page): (string | undefined)[] {
  const url = URL.parse(page.url ?? "");
  const [language = "en", region] = declaredLanguage(page)?.split("-") ?? [];
  const inPath = COUNTRY_IN_PATH.exec(url?.pathname ?? "")?.[1]?.toLowerCase();
  const inEnglish = language === "en" && region === undefined ? "us" : undefined;
  return [url?.hostname.split(".").at(-1), inPath, region, LANGUAGE_COUNTRIES[language], inEnglish];
}

function localCurrency(page: Page, codes: string[]): string | undefined {
  const local = countriesOf(page).map((country) =>
    codes.find((code) => country !== undefined && isCurrencyOf(code, country)),
  );
  return local.find(Boolean);
}

export function currencyOf(page: Page, price: number): Found<string> | undefined {
  const sign = shownPricesOf(page).find((shown) => shown.value === price && shown.sign !== undefined)?.sign;
  const meanings = sign === undefined ? undefined : currenciesOfSign(sign);
  const atPrice = statedOffersAt(page, price);
  // An offer at another price may be in another currency, so it only helps to read a sign.
  const others = statedProducts(page).flatMap(({ origin, offers }) => offers.map((offer) => ({ ...offer, origin })));
  for (const offer of meanings ? [...atPrice, ...others] : atPrice) {
    const code = codeOf(offer.currency);
    // More countries write their money with a dollar sign than are listed.
    const fitsSign =
      meanings?.includes(code ?? "") || (sign === "$" && atPrice.includes(offer) && !/EUR|GBP/.test(code ?? ""));
    if (code && (!meanings || fitsSign)) return { value: code, origin: offer.origin };
  }
  if (meanings?.length === 1) return found(meanings[0], "page");
  return found(configuredCurrency(page, meanings), "script") ?? found(localCurrency(page, meanings ?? []), "page");
}
