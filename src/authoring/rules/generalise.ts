// Makes a few patterns of many, so that they also take the parts of the site that the sample did not see.
import { countOf } from "../../selectors/counting.ts";
import { ANY_SEGMENT, isLiteralStep, patternOf, type UrlShape } from "../urls/shape.ts";

const withAnySegmentAt = (shape: UrlShape, index: number): UrlShape => ({
  ...shape,
  steps: shape.steps.with(index, ANY_SEGMENT),
});

/** The shapes that differ from this one in that step alone, itself among them. */
function alikeButFor(shape: UrlShape, index: number, all: readonly UrlShape[]): UrlShape[] {
  const widened = patternOf(withAnySegmentAt(shape, index));
  return all.filter(
    (other) => other.steps.length === shape.steps.length && patternOf(withAnySegmentAt(other, index)) === widened,
  );
}

/** Two words at one place, as in `/world/` and `/sport/`, suggest more of them. A word and a number do not. */
function takeAnySegment(alike: readonly UrlShape[], index: number): boolean {
  const steps = alike.map((shape) => shape.steps[index]);
  return steps.length > 1 && (countOf(steps, isLiteralStep) > 1 || steps.includes(ANY_SEGMENT));
}

/** `/world/…` and `/sport/…` become one shape, with any segment there. The crawl's own folder stays as it is. */
export function generalised(shapes: readonly UrlShape[], folderDepth: number): UrlShape[] {
  const all = [...new Map(shapes.map((shape) => [patternOf(shape), shape])).values()];
  for (const shape of all) {
    for (let index = folderDepth; index < shape.steps.length; index++) {
      const alike = alikeButFor(shape, index, all);
      if (!takeAnySegment(alike, index)) continue;
      const others = all.filter((other) => !alike.includes(other));
      return generalised([...others, withAnySegmentAt(shape, index)], folderDepth);
    }
  }
  return all;
}
