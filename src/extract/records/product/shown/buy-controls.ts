// The buttons that put a product in the cart.
import type { Element } from "domhandler";
import { collapse, isElement, shortText } from "../../../../html/tree.ts";
import { inSmallLetters } from "../../../words.ts";
import { anyPhrase } from "../phrases.ts";

const MAX_LABEL_CHARS = 60;
const BUY_PHRASE = new RegExp(
  `^\\W*${anyPhrase(`add(?: \\S+)? to (?:my |your |shopping )?(?:cart|bag|basket|trolley|order), buy(?: it)? now, buy$, pre-?order~,
    place bid, in den (?:warenkorb|einkaufswagen), zum warenkorb, (?:jetzt |sofort-?)?kaufen, ajouter au panier, acheter,
    j.achète, (?:añadir|agregar) (?:al?|a la) (?:carr~|cesta|bolsa), comprar, adicionar (?:ao|à) (?:carrinho|cesto|sacola),
    aggiungi al carrello, acquista, compra ora, (?:toevoegen aan |voeg toe aan |in (?:de |het )?)winkel~, bestel~,
    (?:dodaj )?do koszyka, kup teraz, (?:\\S+ )?do košík[ua], koupit, kúpiť, (?:dodaj )?[uv] (?:košarico|košaricu|korpu), kupi, naroči,
    kosárba, adaugă în coș, adauga in cos, lägg i ~korg~, köp, læg i kurv~, køb, legg i handle~, kjøp, lisää ostoskoriin,
    sepete ekle, satın al, į krepšelį, pievienot grozam, lisa ostukorvi, thêm vào giỏ, mua ngay, beli sekarang`)}|${anyPhrase(
    `(?:добавить )?в корзину$, купить$, купити$, (?:в|до) кошика?$, купи$, добави в количката, στο καλάθι, أضف إلى السلة,
    הוספה לסל, افزودن به سبد, カートに入れる, カートに追加, 加入购物车, 加入購物車, 立即购买, 장바구니 담기, 구매하기, หยิบใส่`,
  )}`,
);
const BUY_NAME =
  /add[-_]{0,2}(?:to|2)[-_]{0,2}(?:cart|bag|basket)|(?:cart|basket)[-_/]add|buy[-_]?(?:now|button|btn)|btn[-_]?buy/i;
const BUTTON_TYPE = /^(?:submit|button|image)$/i;
const STYLED_AS_BUTTON = new Set(["a", "div", "span"]);
const BUTTON_CLASS = /btn|button|buy|cart|basket/i;

function isButton({ name, attribs }: Element): boolean {
  if (name === "input") return BUTTON_TYPE.test(attribs.type ?? "");
  if (name === "button" || attribs.role === "button") return true;
  return STYLED_AS_BUTTON.has(name) && BUTTON_CLASS.test(attribs.class ?? "");
}

export function labelOf(control: Element): string {
  const { value, alt, title, "aria-label": spoken } = control.attribs;
  const label = shortText(control, MAX_LABEL_CHARS)?.trim() || spoken || title || alt || value || "";
  return inSmallLetters(collapse(label.slice(0, 2 * MAX_LABEL_CHARS)));
}

const saysBuy = (control: Element) => BUY_PHRASE.test(labelOf(control));

export function isBuyControl(element: Element): boolean {
  if (!isButton(element)) return false;
  // The boxes around a button are often named after it.
  const mayBeWrapper = element.name === "div" || element.name === "span";
  if (mayBeWrapper) return !element.children.some(isElement) && saysBuy(element);
  const { id = "", name = "", class: classes = "" } = element.attribs;
  return BUY_NAME.test(`${id} ${name} ${classes}`) || saysBuy(element);
}
