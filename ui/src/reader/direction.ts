const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}\p{Script=Nko}]/gu;
const SAMPLE_CHARS = 400;

/** By most of the letters. `dir="auto"` goes by the first, and so turns an Arabic sentence that starts with "BBC". */
export function directionOf(text: string): "ltr" | "rtl" {
  const letters = text.slice(0, SAMPLE_CHARS).replace(/\P{L}/gu, "");
  return (letters.match(RIGHT_TO_LEFT)?.length ?? 0) > letters.length / 2 ? "rtl" : "ltr";
}

/** A page can declare anything as its language. */
export const languageTag = (declared: unknown) =>
  typeof declared === "string" && /^[a-z]{2,3}(-[a-z\d]+)*$/i.test(declared) ? declared : undefined;
