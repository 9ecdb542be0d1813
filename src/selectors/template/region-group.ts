import { shareOf, sumOf } from "../counting.ts";
import { MIN_REPEATS, type PageLine, sizeOf, type TextRun } from "./lines.ts";
import { isCalled } from "./names.ts";
import { linesOf, pageCountOf, placeOf, type RegionSighting, type SampleTraits } from "./readings.ts";
import { hasStamp, isLoneHeading, NEARLY_ALL } from "./signs.ts";

/** The regions that one selector finds on the sampled pages, and what is true of them together. */
export class RegionGroup {
  readonly sightings: readonly RegionSighting[];
  readonly lines: readonly PageLine[];
  /** How many pages have such a region. */
  readonly pages: number;
  /** At least half of the sampled pages have one. */
  readonly isUsual: boolean;
  readonly isEditorial: boolean;

  constructor(sightings: readonly RegionSighting[], sample: SampleTraits) {
    this.sightings = sightings;
    this.lines = sightings.flatMap(linesOf);
    this.pages = pageCountOf(sightings);
    this.isUsual = this.pages >= Math.max(MIN_REPEATS, sample.pages / 2);
    this.isEditorial = sample.isEditorial;
  }

  /** What share of the regions' size the measure makes up. */
  share(measure: (line: PageLine) => number): number {
    return sumOf(this.lines, measure) / (sumOf(this.lines, ({ size }) => size) || 1);
  }

  /** Whether nearly all of the regions pass the test. */
  nearlyAll(test: (sighting: RegionSighting) => boolean): boolean {
    return shareOf(this.sightings, test) >= NEARLY_ALL;
  }

  isNamed(words: RegExp): boolean {
    return this.nearlyAll(({ region }) => isCalled(region.element, words));
  }

  has(kind: PageLine["block"]["kind"]): boolean {
    return this.lines.some(({ block }) => block.kind === kind);
  }

  get linkShare(): number {
    return this.share(({ linked }) => linked);
  }

  get ownShare(): number {
    return this.share(({ own }) => own);
  }

  get isMostlyLinks(): boolean {
    return this.linkShare > 1 / 2;
  }

  get hasProse(): boolean {
    return this.lines.some(({ isProse }) => isProse);
  }

  /** It says the same on most of the pages that have it. A stamp counts as the same, whatever its date. */
  get isFixed(): boolean {
    const isCommon = (run: TextRun) => run.pages >= Math.max(MIN_REPEATS, this.pages / 2);
    const fixedSize = ({ runs, stamp, size }: PageLine) => (stamp ? size : sumOf(runs.filter(isCommon), sizeOf));
    return this.nearlyAll((sighting) => {
      const lines = linesOf(sighting);
      return sumOf(lines, fixedSize) >= sumOf(lines, ({ size }) => size) * NEARLY_ALL;
    });
  }

  /** It never stands within a page's text. */
  get isAtEdge(): boolean {
    return this.sightings.every((sighting) => placeOf(sighting) !== "within");
  }

  /** It stands over the headline, or opens the page. */
  get isAbove(): boolean {
    const opensPage = (sighting: RegionSighting) => sighting.region.start === 0 && !isLoneHeading(sighting);
    return this.nearlyAll((sighting) => placeOf(sighting) === "above" || opensPage(sighting));
  }

  /** It never stands before the end of a page's text. */
  get isBelow(): boolean {
    return this.sightings.every((sighting) => (placeOf(sighting) ?? "below") === "below");
  }

  /** It is a document's author and copyright, or the like, under its headline. Those belong to the document. */
  get isTitlePage(): boolean {
    const isImprint = (sighting: RegionSighting) => sighting.region.role === "trimming" || hasStamp(sighting);
    return this.sightings.some((sighting) => placeOf(sighting) === "opening" && isImprint(sighting));
  }

  /** Its markup calls it a sidebar, a footer or the like. */
  get hasFurnitureName(): boolean {
    return this.nearlyAll(({ region }) => region.role !== undefined && region.role !== "content");
  }
}
