// Advice often names an option, such as `resetDeltafetch`. Each front end has its own spelling for it.
import { ConfigError } from "./errors.ts";
import { suggest } from "./nearest.ts";

/** Gives the name by which the user knows one of a use case's inputs. */
export type OptionName = (input: string) => string;

/** For a program, which passes the inputs under their own names. */
export const asProperty: OptionName = (input) => input;

/** For a terminal: `resetDeltafetch` is `--reset-deltafetch`. */
export const asFlag: OptionName = (input) => `--${input.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

/** For the server, whose JSON has every key in snake case: `resetDeltafetch` is `reset_deltafetch`. */
export const asSnakeCase: OptionName = (input) => input.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

/** @throws ConfigError that names each of the `given` options which is not `known`, with the nearest one that is */
export function refuseUnknownOptions(given: string[], known: string[]): void {
  const unknown = given.filter((key) => !known.includes(key));
  if (unknown.length > 0)
    throw new ConfigError(unknown.map((key) => ({ key, problem: "not an option", fix: suggest(key, known) })));
}
