// The words by which a recipe's parts are known, in the languages that most recipes on the web are written in.

const anyOf = (words: string) =>
  `(?:${words
    .trim()
    .split(/\s*[,\n]\s*/)
    .join("|")})`;

/** A label may begin with a sign or an article, as in "▸ The ingredients". It is tested in lower case. */
const labelOf = (words: string) =>
  new RegExp(String.raw`^[^\p{L}\d]{0,4}(?:(?:the|les|la|die|de|recipe|cooking) )?${anyOf(words)}(?![a-z])`, "u");

const INGREDIENTS = `
  (?:list of )?ingr[eé]di[eë]n[a-zț]*, (?:what )?you(?:['’]ll| will)? need, zutaten, składniki, suroviny, ingredience, hozzávalók
  ainekset, ainesosat, raaka-aineet, malzemeler, sastojci, sestavine, ингредиенты, інгредієнти, продукти, υλικά
  συστατικά, bahan, nguyên liệu, 材料, 食材, 用料, 재료, المكونات, المقادير, מצרכים, מרכיבים, सामग्री, ส่วนผสม`;
export const INGREDIENTS_LABEL = labelOf(INGREDIENTS);
/** Whatever has that label passes this far quicker test, in any case of letters. */
export const MAY_NAME_INGREDIENTS = new RegExp(String.raw`^[^a-z\d]{0,8}(?:[a-z]+ )?${anyOf(INGREDIENTS)}`, "i");

export const STEPS_LABEL = labelOf(`
  instru[ck][a-zçõ]*, directions?, method, methode, steps, procedure, how to (?:make|cook|prepare), step.by.step
  pr[eé]para[a-zçãó]*(?! time), zubereitung, anleitung, so geht.?s, so wird.?s gemacht, [ée]tapes, elaboración, pasos
  modo de (?:preparo|fazer|preparación), procedimento, bereiding, bereidingswijze, werkwijze, aan de slag, zo maak je
  gör så här, så gör du, tillagning, fre?a?mgangsmåt?d?e, slik gjør du, sådan gør du, przygotowanie, wykonanie
  sposób przygotowania, postup, příprava, elkészítés[e]?, valmistus, ohje, yapılışı, hazırlanışı, priprema
  mod de preparare, приготовление, способ приготовления, приготування, εκτέλεση, cara membuat, cách làm, 作り方, 做法
  步骤, 步驟, 만드는 법, 조리순서, طريقة, אופן ההכנה, विधि, วิธีทำ`);

/** What follows a recipe's lists, or stands between them. */
export const OTHER_LABEL = labelOf(`
  notes?, tips?, nutri[a-zçãó]*, (?:special )?equipment, tools, utensils, video, comments?, reviews?, related
  you (?:may|might) also, did you (?:make|try), tried this, share, rate this, leave a, more recipes, nährwerte?, tipps?
  kommentare?, utensilien, ustensiles, matériel, conseils?, commentaires?, notas?, comentarios, consigli, voedingswaarden?`);

export const TIME_LABELS = {
  total_time: labelOf(`
    total(?: time)?, ready in, gesamtzeit, gesamt, temps total, tiempo total, tempo totale?, totale tijd, total tid`),
  prep_time: labelOf(`
    prep(?:aration)?(?: time)?, arbeitszeit, vorbereitungszeit, vorbereitung, zubereitungszeit
    (?:temps de )?préparation, (?:tiempo de )?preparación, (?:tempo di )?preparazione, tempo de preparo, voorbereidingstijd`),
  cook_time: labelOf(`
    cook(?:ing)?(?: time)?, bak(?:e|ing) time, kochzeit, backzeit, garzeit, (?:temps de )?cuisson
    (?:tiempo de )?cocción, (?:tempo di )?cottura, kooktijd`),
};

const SERVINGS = `servings?, portions?, portionen, portioner, porciones, porções, porzioni, porties, porsjoner, porcj[ei]
  raciones, people, persons, person(?:en|nes|as|e|er), pessoas, порци[ийя], 人分, 人份, 인분`;
const COUNT = String.raw`\d{1,3}(?: ?(?:[-–]|to) ?\d{1,3})?`;
export const YIELD_LABEL = labelOf(`serves, yields?, makes, ergibt, rendimento, dosi per, ${SERVINGS}`);
/** What follows that label. */
export const YIELD = new RegExp(String.raw`^[\s:]*(?:about )?(${COUNT}(?: \p{Ll}+)?)(?![\d:])`, "u");
export const COUNTED_SERVINGS = new RegExp(String.raw`(?<![\d.,])${COUNT} ?${anyOf(SERVINGS)}(?![a-z])`);

const KITCHEN_UNITS = `cups?, tb?sps?, tbs, tablespoons?, teaspoons?, pinch, cloves?, el, tl, prise, msk, tsk, krm, spsk, rkl
  cuill[a-zèé]*, c\\. à, cucharad[a-z]*, tazas?, colher[a-z]*, xícaras?, cucchia[a-z]*, eetlepels?, theelepels?, łyż[a-z]*
  szklank[a-z]*, ст\\. ?л, ч\\. ?л, 큰술`;
const UNITS = anyOf(`${KITCHEN_UNITS}
  k?g, gr, gramm?e?s?, gramos, [mcd]?l, lit(?:er|re|ro)s?, oz, ounces?, lbs?, pounds?, c, t, cans?, cs, cc, ss, ts, ek, tk
  dkg, ks, (?<= )st, г, гр, кг, мл, шт, γρ, 克`);
const NUMBER = "[\\d¼-¾⅐-⅞₂-₈]";
const END_OF_WORD = "(?![a-zà-žа-я\\d])";

/** An amount with a unit, anywhere in a line. */
export const MEASURE = new RegExp(`${NUMBER}\\s?${UNITS}${END_OF_WORD}|[大小]さじ`, "i");
export const KITCHEN_MEASURE = new RegExp(`${NUMBER}\\s?${anyOf(KITCHEN_UNITS)}${END_OF_WORD}|[大小]さじ`, "i");
/** "2 eggs", but not the "2." of a step or the "2x" that doubles a recipe. */
export const LEADING_AMOUNT = new RegExp(String.raw`^${NUMBER}(?!\d*[.):](?!\d)|[\d/.]*\s?[x×]?$)`);
/** A cell that holds an amount and no food. */
export const ONLY_AMOUNT = new RegExp(String.raw`^${NUMBER}[\d¼-¾⅐-⅞\s.,/⁄–-]*(?:${UNITS}\.?)?$`, "i");
/** A line of a table of nutrition. */
export const NUTRIENT = new RegExp(
  `^(?:total )?${anyOf(`
    calories, energy, fat, saturate[sd](?: fat)?, protein, carbs, carbohydrates?, sugars, fib(?:re|er), sodium, cholesterol
    fett, eiweiß, kohlenhydrate, lipides, glucides, protéines`)}:? ?\\d|\\d ?kcal\\b`,
  "i",
);

export const hasAmount = (text: string) => LEADING_AMOUNT.test(text) || MEASURE.test(text);

/** A list has its own numbers. */
export const STEP_NUMBER =
  /^(?:(?:step|schritt|[ée]tape|paso|passo|stap|steg|krok|шаг) ?\d{1,2}(?:[.:)]|\b)|\d{1,2}(?:[.)](?!\d)|-(?= \p{L})|$))\s*/iu;

const MAX_SUBHEADING_CHARS = 60;

/** "For the sauce:" */
export const isSubheading = (line: string) => line.length <= MAX_SUBHEADING_CHARS && /^\D*[:：]$/.test(line);
