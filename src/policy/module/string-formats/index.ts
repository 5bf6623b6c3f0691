import { contentFormats } from "./content.ts";
import { nameFormats } from "./names.ts";
import { networkFormats } from "./network.ts";
import { pathFormats } from "./paths.ts";
import type { StringFormat } from "./string-format.ts";

/** The formats that `format`, `keyFormat` and `hasFormat()` can name. */
export const STRING_FORMATS: ReadonlyMap<string, StringFormat> = new Map(
  Object.entries({ ...nameFormats, ...networkFormats, ...pathFormats, ...contentFormats }),
);
