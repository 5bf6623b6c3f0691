/** The input is past a limit, so none of it gets a verdict. */
export class LimitError extends Error {}

/** The caller asked for something that cannot be judged: a bad option or policy, or no object. */
export class InputError extends Error {}
