// Advice often names an option, such as `resetDeltafetch`. Each front end has its own spelling for it.

/** Gives the name by which the user knows one of a use case's inputs. */
export type OptionName = (input: string) => string;

/** For a program, which passes the inputs under their own names. */
export const asProperty: OptionName = (input) => input;

/** For a terminal: `resetDeltafetch` is `--reset-deltafetch`. */
export const asFlag: OptionName = (input) => `--${input.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
