// The currencies that are read from a page's text. Markup may name any other.

interface CurrencyUse {
  /** How prices are marked, beside the code itself. Several currencies may share a sign. */
  signs: string;
  /** The country, as its domains end, in which a shared sign means this currency. */
  country?: string;
}

const CURRENCIES: Record<string, CurrencyUse> = {
  AED: { signs: "د.إ Dhs" },
  ARS: { signs: "$ AR$", country: "ar" },
  AUD: { signs: "$ A$ AU$", country: "au" },
  AZN: { signs: "₼" },
  BAM: { signs: "" },
  BDT: { signs: "৳ Tk" },
  BGN: { signs: "лв" },
  BRL: { signs: "R$" },
  BYN: { signs: "б.р руб р.", country: "by" },
  CAD: { signs: "$ C$ CA$ CAD$ CDN$", country: "ca" },
  CHF: { signs: "Fr. SFr" },
  CLP: { signs: "$", country: "cl" },
  CNY: { signs: "¥ ￥ 元 RMB", country: "cn" },
  COP: { signs: "$", country: "co" },
  CZK: { signs: "Kč" },
  DKK: { signs: "kr Kr", country: "dk" },
  EGP: { signs: "ج.م جنيه E£" },
  EUR: { signs: "€ Euro euro euros Eur eur" },
  GBP: { signs: "£" },
  GEL: { signs: "₾" },
  HKD: { signs: "$ HK$", country: "hk" },
  HRK: { signs: "kn" },
  HUF: { signs: "Ft" },
  IDR: { signs: "Rp" },
  ILS: { signs: '₪ ש"ח' },
  INR: { signs: "₹ Rs ₨", country: "in" },
  IRR: { signs: "ریال" },
  ISK: { signs: "kr Kr", country: "is" },
  JPY: { signs: "¥ ￥ 円", country: "jp" },
  KES: { signs: "KSh Ksh" },
  KRW: { signs: "₩ 원" },
  KWD: { signs: "د.ك KD" },
  KZT: { signs: "₸ тг тенге" },
  LKR: { signs: "Rs ₨", country: "lk" },
  MAD: { signs: "DH" },
  MDL: { signs: "lei Lei", country: "md" },
  MXN: { signs: "$ MX$", country: "mx" },
  MYR: { signs: "RM" },
  NGN: { signs: "₦" },
  NOK: { signs: "kr Kr", country: "no" },
  NPR: { signs: "Rs ₨", country: "np" },
  NZD: { signs: "$ NZ$", country: "nz" },
  PEN: { signs: "S/" },
  PHP: { signs: "₱" },
  PKR: { signs: "Rs ₨", country: "pk" },
  PLN: { signs: "zł" },
  QAR: { signs: "ر.ق" },
  RON: { signs: "lei Lei LEI", country: "ro" },
  RSD: { signs: "дин din" },
  RUB: { signs: "₽ руб рублей р.", country: "ru" },
  SAR: { signs: "ر.س" },
  SEK: { signs: "kr Kr", country: "se" },
  SGD: { signs: "$ S$ SG$", country: "sg" },
  THB: { signs: "฿ บาท" },
  TRY: { signs: "₺ TL" },
  TWD: { signs: "$ NT$ 元", country: "tw" },
  UAH: { signs: "₴ грн" },
  USD: { signs: "$ US$ U$S USD$", country: "us" },
  UZS: { signs: "сум" },
  VND: { signs: "₫ đ VNĐ" },
  ZAR: { signs: "R" },
};

const signsOf = (code: string) => [code, ...(CURRENCIES[code]?.signs.split(" ") ?? [])].filter(Boolean);

export const CURRENCY_SIGNS = [...new Set(Object.keys(CURRENCIES).flatMap(signsOf))];

/** The ISO 4217 codes that a sign may stand for. */
export const currenciesOfSign = (sign: string) =>
  Object.keys(CURRENCIES).filter((code) => signsOf(code).includes(sign));

export const isCurrencyOf = (code: string, country: string) => CURRENCIES[code]?.country === country;
