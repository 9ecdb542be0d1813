// Makes a few patterns of many, so that they also take the parts of the site that the sample did not see.
import { countOf } from "../../selectors/counting.ts";
import { ANY_SEGMENT, isLiteralSegment, patternOf, type UrlShape } from "../urls/shape.ts";

const withAnySegmentAt = (shape: UrlShape, index: number): UrlShape => ({
  ...shape,
  segments: shape.segments.with(index, ANY_SEGMENT),
});

/** The shapes that differ from this one in that segment alone, itself among them. */
function alikeButFor(shape: UrlShape, index: number, all: readonly UrlShape[]): UrlShape[] {
  const widened = patternOf(withAnySegmentAt(shape, index));
  return all.filter(
    (other) => other.segments.length === shape.segments.length && patternOf(withAnySegmentAt(other, index)) === widened,
  );
}

/** Two words at one place, as in `/world/` and `/sport/`, suggest more of them. A word and a number do not. */
function takeAnySegment(alike: readonly UrlShape[], index: number): boolean {
  const segments = alike.map((shape) => shape.segments[index]);
  return segments.length > 1 && (countOf(segments, isLiteralSegment) > 1 || segments.includes(ANY_SEGMENT));
}

/** `/world/…` and `/sport/…` become one shape, with any segment there. The crawl's own folder stays as it is. */
export function generalised(shapes: readonly UrlShape[], folderDepth: number): UrlShape[] {
  const all = [...new Map(shapes.map((shape) => [patternOf(shape), shape])).values()];
  for (const shape of all) {
    for (let index = folderDepth; index < shape.segments.length; index++) {
      const alike = alikeButFor(shape, index, all);
      if (!takeAnySegment(alike, index)) continue;
      const others = all.filter((other) => !alike.includes(other));
      return generalised([...others, withAnySegmentAt(shape, index)], folderDepth);
    }
  }
  return all;
}
