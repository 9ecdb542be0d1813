import fc from "fast-check";
import { expect, test } from "vitest";
import { findDate, parseDateLeniently } from "../../src/extract/metadata/date-text/find-date.ts";

test.each([
  ["th", "26 สิงหาคม 2565", "2022-08-26"],
  ["th", "วันที่ ๒๖ สิงหาคม พ.ศ. ๒๕๖๕", "2022-08-26"],
  ["th", "5 มี.ค. 2567 14:30 น.", "2024-03-05T14:30:00"],
  ["th", "5 ม.ค. 67", "2024-01-05"],
  ["th", "29/02/2567", "2024-02-29"],
  [undefined, "2565-08-26T10:00:00+07:00", "2022-08-26T10:00:00+07:00"],
  ["fa", "شنبه ۲۲ مهر ۱۴۰۲ - ۱۰:۳۰", "2023-10-14T10:30:00"],
  ["fa", "۳۰ اسفند ماه ۱۴۰۳", "2025-03-20"],
  ["fa", "1402/07/22", "2023-10-14"],
  [undefined, "۱۴۰۲/۷/۲۲", "2023-10-14"],
  ["fa", "۲۲ میزان ۱۴۰۲", "2023-10-14"],
  ["fa", "۱۴ اکتبر ۲۰۲۳", "2023-10-14"],
  ["en", "22 Mehr 1402", "2023-10-14"],
  ["ar", "السبت 29 ربيع الأول 1445 هـ", "2023-10-14"],
  ["ar", "١ ربيع الثاني ١٤٤٥هـ", "2023-10-16"],
  ["ar", "10 من ذي الحجة 1444", "2023-06-28"],
  ["ar", "1445/03/29", "2023-10-14"],
  ["ar", "28 ربيع الأول 1445 هـ - 14 أكتوبر 2023 م", "2023-10-14"],
  ["ja", "令和5年10月14日", "2023-10-14"],
  ["ja", "令和元年５月１日", "2019-05-01"],
  ["ja", "平成30年(2018年)4月1日", "2018-04-01"],
  ["ja", "R5.10.14", "2023-10-14"],
  ["zh-tw", "中華民國112年10月14日", "2023-10-14"],
  ["zh-tw", "民國99年1月2日", "2010-01-02"],
  ["zh-tw", "發布日期：112-10-14", "2023-10-14"],
  ["zh", "二〇二三年十月二十四日", "2023-10-24"],
  ["he", 'כ"ט בתשרי תשפ"ד', "2023-10-14"],
  ["he", "י״ד באדר ב׳ ה׳תשפ״ד", "2024-03-24"],
  ["am", "ጥቅምት 3 ቀን 2016", "2023-10-14"],
  ["bn", "১৪ অক্টোবর ২০২৩", "2023-10-14"],
  ["hi", "१४ अक्टूबर २०२३", "2023-10-14"],
])("in %s, %s of another calendar or in other digits is %s", (language, text, date) => {
  expect(findDate(text, language)).toBe(date);
});

test.each([
  ["ar", "السبت 14 تشرين الأول 2023", "2023-10-14"],
  ["ar", "3 كانون ثاني، 2024", "2024-01-03"],
  [undefined, "14 أكتوبر/ تشرين الأول 2023", "2023-10-14"],
  ["ar", "5 آب (أغسطس) 2023", "2023-08-05"],
  ["ar", "تشرين الثاني 14, 2023", "2023-11-14"],
  ["ar", "7 جويلية 2023", "2023-07-07"],
  ["ar", "7 جانفي 2023", "2023-01-07"],
  ["ar", "7 غشت 2023", "2023-08-07"],
  ["ar", "7 شتنبر 2023", "2023-09-07"],
  ["de", "7. Jänner 2023", "2023-01-07"],
  [undefined, "7. Feber 2023", "2023-02-07"],
  ["es", "7 de setiembre del 2023", "2023-09-07"],
  ["ca", "14 d’octubre de 2023", "2023-10-14"],
  ["hr", "14. listopada 2023.", "2023-10-14"],
  ["hr", "14. studenog 2023.", "2023-11-14"],
  ["pl", "14 listopada 2023", "2023-11-14"],
  ["cs", "14. října 2023", "2023-10-14"],
  [undefined, "14 жовтня 2023 р.", "2023-10-14"],
  ["sr", "14. oktobra 2023.", "2023-10-14"],
  ["sr", "14. јануара 2023.", "2023-01-14"],
  ["sl", "14. marca 2023", "2023-03-14"],
  ["el", "14 Οκτωβρίου 2023", "2023-10-14"],
  ["he", "14 באוקטובר 2023", "2023-10-14"],
  ["hu", "2023. október 14.", "2023-10-14"],
  ["lt", "2023 m. spalio 14 d.", "2023-10-14"],
  ["lv", "2023. gada 14. oktobrī", "2023-10-14"],
  ["vi", "ngày 14 tháng 10 năm 2023", "2023-10-14"],
  ["en", "Posted Sept. 5, 2023", "2023-09-05"],
])("in %s, %s with its region's month is %s", (language, text, date) => {
  expect(findDate(text, language)).toBe(date);
});

test.each([
  ["en", "R5.10.14"],
  ["en", "112-10-14"],
  ["fa", "۳۰ اسفند ۱۴۰۲"],
  ["de", "5 mehr 2023"],
  ["en", "12 items of 2023"],
])("in %s, %s is no date", (language, text) => {
  expect(findDate(text, language)).toBeUndefined();
});

test("a selector's text may be in any of those", () => {
  expect(parseDateLeniently("۲۲ مهر ۱۴۰۲", "fa-IR")).toBe("2023-10-14");
});

test("a day that Intl writes in a region's calendar and digits is read back", () => {
  const locales = `th-TH th-TH-u-nu-thai fa-IR fa-AF ar-SA-u-ca-islamic-umalqura ar-EG ar-SY ar-IQ ar-DZ ar-MA ar-MR
    ja-JP-u-ca-japanese zh-TW-u-ca-roc he-IL he-IL-u-ca-hebrew de-AT es-PE hr uk be sr-Latn sk fi ro bg mr bn ur ta ka`;
  const days = fc.date({ min: new Date("2001-01-01"), max: new Date("2035-01-01"), noInvalidDate: true });
  const property = fc.property(fc.constantFrom(...locales.split(/\s+/)), days, (locale, day) => {
    const text = day.toLocaleDateString(locale, { dateStyle: "long", timeZone: "UTC" });
    expect(findDate(text, locale.slice(0, 2)), text).toBe(day.toISOString().slice(0, 10));
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
});
