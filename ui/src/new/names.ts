// A new spider's name.
export const SPIDER_NAME = /^[\w-]{1,255}$/;

/** YAML would read these as something else than text. */
const NEEDS_QUOTES = /^(?:[^A-Za-z_].*|true|false|null)$/i;

export function freeName(wanted: string, taken: readonly string[]): string {
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = `${wanted}_${number}`;
  return name;
}

/** For a proposal's YAML, which has its name on a line of its own. The comments stay. */
export function withName(text: string, name: string): string {
  return text.replace(/^name: .*$/m, `name: ${NEEDS_QUOTES.test(name) ? `"${name}"` : name}`);
}
