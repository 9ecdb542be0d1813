import fc from "fast-check";
import { expect, test } from "vitest";
import { minutesIn } from "../../../src/extract/records/recipe/duration.ts";

const RUNS = { seed: 1, numRuns: 300 };

const READINGS = {
  PT1H30M: 90,
  "P0Y0M0DT0H35M0.000S": 35,
  P1DT2H: 1560,
  "PT0.5H": 30,
  PT1800S: 30,
  P20M: 20,
  PT45: 45,
  "PT1 hour 5 minutesM": 65,
  "PT10-15M": 15,
  "1 hr 30 mins": 90,
  "1h30": 90,
  "1 1/2 hours": 90,
  "1½ Stunden": 90,
  "½ hour": 30,
  "1,5 uur": 90,
  "1時間20分": 80,
  "20 to 25 minutes": 25,
  "45 min - 1 hour": 60,
  "20 minutes, plus 2 hours to chill": 20,
  "1:15": 75,
  "90": 90,
  PT0M: null,
  "PT-5M": null,
  P: null,
  "": null,
  overnight: null,
  "4 servings": null,
  "2024-03-01": null,
  PT99999999H: null,
};

test.for(Object.entries(READINGS))("%j is %s minutes", ([text, minutes]) => {
  expect(minutesIn(text)).toBe(minutes);
});

test("hours and minutes read the same however they are written", () => {
  const writers = [
    (hours, minutes) => `PT${hours}H${minutes}M`,
    (hours, minutes) => `PT${hours * 60 + minutes}M`,
    (hours, minutes) => `P0DT${hours}H${minutes}M0S`,
    (hours, minutes) => `${hours} hours and ${minutes} minutes`,
    (hours, minutes) => `${hours} Std. ${minutes} Min.`,
    (hours, minutes) => `${hours}:${String(minutes).padStart(2, "0")}`,
  ];
  const property = fc.property(fc.nat(72), fc.nat(59), fc.constantFrom(...writers), (hours, minutes, write) => {
    expect(minutesIn(write(hours, minutes))).toBe(hours * 60 + minutes || null);
  });
  fc.assert(property, RUNS);
});

test("any text gives null or a positive whole number", () => {
  const piece = fc.oneof(fc.constantFrom(..."PTHMSD½-:., ", "min", "hour"), fc.nat().map(String), fc.string());
  const property = fc.property(fc.array(piece), (pieces) => {
    const minutes = minutesIn(pieces.join(""));
    expect(minutes === null || (Number.isInteger(minutes) && minutes > 0)).toBe(true);
  });
  fc.assert(property, RUNS);
});
