/** In the order of the C API's error codes, from -1 down. */
export const errorCodes = [
  "handle",
  "argument",
  "struct",
  "name",
  "state",
  "connection",
  "protocol",
  "system",
] as const;

/** All that this package throws. */
export class RepriseError extends Error {
  override readonly name = "RepriseError";

  constructor(
    readonly code: (typeof errorCodes)[number],
    message: string,
  ) {
    super(message);
  }
}
