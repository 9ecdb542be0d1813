// The values that a page shows after a label, such as "Item no. 4711" or a table's row "Brand | Acme".
import type { Page } from "../../../../html/page.ts";
import { inSmallLetters } from "../../../words.ts";
import { anyPhrase } from "../phrases.ts";
import { distanceOf, isOwn, type Placement, placementOf, productLayoutOf } from "./layout.ts";
import { type Box, boxAt, onOneLine, type ShownText } from "./shown-text.ts";

const NUMBER = "(?:number|num|no|nr|n[°º]|code|id)";

/** Where two kinds fit, as in "manufacturer part number", the earlier counts. */
const LABELS = {
  gtin: "(?:ean|gtin|upc|isbn|jan)(?:[- ]?1[034])?(?: code| kód|コード)?, barcode, code[- ]barres?, código de barras, штрих-?код, kod ean",
  mpn: `mpn, (?:manufacturer|mfr|mfg)\\.?(?:.s)?(?: part| model)? ?(?:${NUMBER}|(?=#)), part ?(?:${NUMBER}|(?=#)), p/n, (?:item )?model ?(?:${NUMBER}|(?=#)),
    hersteller-?(?:artikel|teile)?-?(?:nummer|nr), modellnummer, réf(?:érence|\\.)? (?:fabricant|constructeur), kod producenta,
    numéro d[eu] modèle(?: de l.article)?, n[úu]mero (?:de )?modell?o(?: del producto| articolo)?,
    kód výrobc[eu], codice produttore, код производителя, 型番, 型号`,
  sku: `sku(?: ${NUMBER})?, (?:item|product|article|art|stock|catalog(?:ue)?|cat|order|style|web|listing|post|ad)\\.?[ -]?(?:${NUMBER}|(?=#)), asin,
    (?:artikel|bestell|produkt|vare|art|best)\\.?[ -]{0,2}(?:nummer|nr|code), r[eé]f(?:[eé]rence|erencia|erência)?, code (?:article|produit),
    c[oó]d(?:igo|ice)?\\.?(?: (?:del? |do )?(?:produc?to|prodotto|art[ií]c[ou]lo|produs))?, k[oó]d(?: (?:produktu|zboží|tovaru|towaru))?,
    (?:numer|nr) (?:artykułu|katalogowy|produktu), indeks, (?:katalogové|objednací) číslo, [šs]ifra(?: \\S+(?=:))?, cikkszám, tuotenumero,
    tuotekoodi, (?:ürün|stok) kodu, mã (?:sản phẩm|sp), артикул, арт, код(?: товар[ау]| продукта)?, κωδικός(?: προϊόντος)?, מק"ט, رمز المنتج,
    商品番号, 商品コード, 品番, 商品编号, 货号, 상품코드, 상품번호`,
  /** These words often label something else. */
  code: "code, id, item, art, article, style, model, modell, modelo, модель",
  brand: `brand(?: name)?, manufacturer, marke, hersteller, marque, fabricant, marca, fabricante, merk, marka, producent, značka, výrobc[ae],
    znamka, proizvajalec, proizvođač, varumärke, mærke, merkki, márka, gyártó, бренд, производитель, виробник, марка, ブランド, メーカー, 品牌, 브랜드`,
};

export type LabelKind = keyof typeof LABELS;

export interface LabelledValue extends Placement {
  kind: LabelKind;
  value: string;
}

const KINDS = Object.keys(LABELS) as LabelKind[];
const LABEL = new RegExp(
  `(?:${KINDS.map((kind) => `(?<${kind}>${anyPhrase(LABELS[kind])})`).join("|")})(?<parting>(?:[\\s.:：#№]|[-–](?=\\s)){1,8})`,
  "g",
);
const CODE = /^[A-Za-z\d](?:[\w./+-]*[A-Za-z\d])?/;
/** A code with spaces in it, which is taken only if nothing follows it in its element. */
const SPACED_CODE = /^[A-Z\d][A-Z\d./-]*(?: [A-Z\d./-]+){1,3}(?=$|[\t\n])/;
const MAX_VALUE_CHARS = 60;
const MIN_CODE_CHARS = 3;
const MAX_LABELS = 500;

export function codeAtStart(text: string): string | undefined {
  const code = (SPACED_CODE.exec(text) ?? CODE.exec(text))?.[0] ?? "";
  const looksLikeCode = /\d/.test(code) || /^[A-Z]+(?:[-_][A-Z]+)+$/.test(code);
  return looksLikeCode && code.length >= MIN_CODE_CHARS && code.length < MAX_VALUE_CHARS ? code : undefined;
}

/** A brand is all that stands in its element or on the rest of its line. */
function brandAtStart(text: string): string | undefined {
  const [name = ""] = text.split(/[\t\n]| \| /);
  return name.length < MAX_VALUE_CHARS && name.split(" ").length <= 4 && /^[\p{L}\d]/u.test(name)
    ? onOneLine(name)
    : undefined;
}

const isCell = (box: Box | undefined) => /^(?:t[dh]|dt)$/.test(box?.element.name ?? "");

/** The value after the label that `match` has found. */
function valueAfter(
  shown: ShownText,
  kind: LabelKind,
  { 0: label, index, groups }: RegExpExecArray,
): string | undefined {
  const rest = shown.text.slice(index + label.length, index + label.length + MAX_VALUE_CHARS);
  if (kind !== "brand" && kind !== "code") return codeAtStart(rest);
  // These labels are common words, so they count only where they open an element.
  const box = boxAt(shown, index);
  if (!/[\t\n]/.test(shown.text.charAt(index - 1)) && index - box.start > 1) return undefined;
  if (kind === "code") return codeAtStart(rest);
  // "Brand" over a list of links is a menu, and "brand new" is no label.
  const parting = groups?.parting ?? "";
  const isLabel = /[:：]/.test(parting) || (parting.includes("\n") && [box, box.parent].some(isCell));
  return isLabel ? brandAtStart(rest) : undefined;
}

function readLabelledValues(page: Page): LabelledValue[] {
  const layout = productLayoutOf(page);
  const { shown } = layout;
  const values: LabelledValue[] = [];
  for (const match of inSmallLetters(shown.text).matchAll(LABEL)) {
    if (values.length >= MAX_LABELS) break;
    const kind = KINDS.find((name) => match.groups?.[name] !== undefined) as LabelKind;
    const value = valueAfter(shown, kind, match);
    const at = match.index + match[0].length;
    if (value) values.push({ kind, value, ...placementOf(layout, boxAt(shown, at), at) });
  }
  return values.sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)) || distanceOf(a) - distanceOf(b));
}

/** Those about the page's own product first, and among them the nearest to the headline. */
export const labelledValuesOf = (page: Page) => page.derive(readLabelledValues);

export function ownLabelledValues(page: Page, kind: LabelKind): string[] {
  return labelledValuesOf(page).flatMap((labelled) =>
    labelled.kind === kind && isOwn(labelled) ? labelled.value : [],
  );
}
