// Reads the steps of a walk-through in the manual.
//
// In a `console` block, a line that starts with "$ " is a command, and the lines after it are its output, in which a
// line of "…" stands for any lines. A `yaml` block whose first line is a comment with a path is a file to save.

type Step = { command: string; shown: string } | { file: string; text: string };

export const SERVE_DEMO = "scrapai demo --serve";
export const SHOWN_PORT = "8321";
const ANY_LINES = "…";

function commandsOf(block: string): Step[] {
  return block
    .split(/^\$ /m)
    .slice(1)
    .map((part) => {
      const [command, ...output] = part.split("\n");
      return { command, shown: output.join("\n") };
    });
}

export function stepsOf(markdown: string): Step[] {
  return Array.from(markdown.matchAll(/^```(\w*)\n([\s\S]*?)^```$/gm)).flatMap(([, language, text]) => {
    if (language === "console") return commandsOf(text);
    const file = /^# (\S+\.yaml)\n/.exec(text)?.[1];
    return file ? [{ file, text }] : [];
  });
}

/** Blanks what differs between runs: durations, today's date, and ids, which follow the order of the replies. */
export function withoutWhatVaries(output: string): string {
  return output
    .replace(/ in [\d.]+ s$/gm, " in SECONDS")
    .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, "NOW")
    .replace(/crawl_\d{8}/g, "crawl_TODAY")
    .replace(/"id":\d+/g, '"id":ID');
}

export function patternOf(shown: string): RegExp {
  const lines = shown.trim() === "" ? [] : withoutWhatVaries(shown).trimEnd().split("\n");
  const literally = (line: string) => line.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`^${lines.map((line) => (line === ANY_LINES ? "(?:.*\\n)*" : `${literally(line)}\\n`)).join("")}$`);
}
