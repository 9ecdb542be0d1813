const GTIN = /^(?:\d{8}|\d{12,14})$/;

/** The digits of a barcode's number: an EAN, a UPC or an ISBN-13. Undefined unless its check digit is right. */
export function gtinIn(text: string): string | undefined {
  const digits = text.replace(/[\s-]/g, "");
  if (!GTIN.test(digits) || Number(digits) === 0) return undefined;
  const weighted = [...digits].reverse().map((digit, place) => Number(digit) * (place % 2 === 1 ? 3 : 1));
  return weighted.reduce((sum, value) => sum + value) % 10 === 0 ? digits : undefined;
}
