import type { Random } from "./random.ts";
import { type Topic, WORDS } from "./vocabulary.ts";

const CLAUSES = [
  "{people} in {place} {manner} {acted} the {thing} {when}",
  "the {subject} has struggled with {problem} for {count} {span}",
  "{body} hopes to {act} the {adjective} {thing} {soon}",
  "a {adjective} {document} from {body} blames {problem}",
  "about {number} {people} signed a {document} {when}",
  "nobody in {place} expected the {document} to be so {adjective}",
  "it would take {count} {span} to {act} the {subject}",
  "the {thing} at {place} is running short of {resource}",
  "{first} {last} {acted} the {subject} with {count} {people}",
  "the cost of {problem} has climbed by {percent} percent around {town}",
  "few {people} have enough {resource} to {act} a {thing}",
  "the {role} wants {body} to publish its {document} {soon}",
  "{town} spends more on {resource} than {place} does on its {thing}",
  "talks between {people} and {body} ended {manner} {when}",
  "an earlier attempt to {act} the {thing} proved {adjective}",
  "complaints about {problem} reached {body} {when}",
  "the latest {document} lists {number} ways to save {resource}",
  "visitors from {place} often find the {subject} rather {adjective}",
];

const SENTENCES = [
  "{clause}, and {clause}.",
  "{link}, {clause}.",
  "Although {clause}, {clause}.",
  "{clause}, but {clause}.",
  "“{Clause},” {said} {first} {last}, the {role} of the {thing}.",
  "According to {first} {last}, {clause}.",
  "{clause} because {clause}.",
  "{first} {last} {said} that {clause}.",
  "{clause}, which {people} call {adjective}.",
  "{link}, {clause}, while {clause}.",
  "Whether {people} can {act} the {thing} {soon} depends on {resource} and on {body}.",
];

const PATTERNS = {
  clause: CLAUSES,
  sentence: SENTENCES,
  title: [
    "{town} {people} vote to {act} the {subject}",
    "Why the {town} {subject} needs more {resource}",
    "A {adjective} plan for the {town} {subject}",
    "{problem} threatens {town} {subject}",
    "How {people} learned to {act} a {subject}",
    "Inside the {adjective} {subject} of {town}",
    "Who will {act} the {subject}?",
    "New {document} divides {town} over its {subject}",
    "{town} {subject} reopens",
  ],
  shortTitle: ["{subject}"],
  heading: ["The trouble with {problem}", "What the {people} want", "A {adjective} {document}", "Lessons from {place}"],
  item: [
    "{act} the {thing} in {place} {soon}",
    "Ask {body} for a {adjective} {document}",
    "Find {resource} for {people}",
  ],
};

const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

const withIndefiniteArticlesFixed = (text: string) => text.replace(/\b([Aa]) (?=[aeio]|un[ep])/g, "$1n ");

/** Writes about one subject in one town, so that an article hangs together. */
export function createWriter(random: Random, topic: Topic, subject: string) {
  const slots: Record<string, string[]> = {
    ...WORDS,
    ...PATTERNS,
    thing: topic.things,
    people: topic.people,
    problem: topic.problems,
    subject: [subject],
    town: [random.pick(WORDS.place ?? [])],
  };

  function fill(slot: string): string {
    if (slot === "number") return String(random.between(14, 900));
    if (slot === "percent") return String(random.between(3, 60));
    if (slot === "Clause") return capitalised(fill("clause"));
    return random.pick(slots[slot] ?? []).replace(/\{(\w+)\}/g, (_, inner: string) => fill(inner));
  }

  return (slot: keyof typeof PATTERNS | "place" | "number") => capitalised(withIndefiniteArticlesFixed(fill(slot)));
}

export type Writer = ReturnType<typeof createWriter>;
