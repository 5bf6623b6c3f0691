import { type Formats, format } from "./string-format.ts";

const staysInside = (path: string): boolean => !path.split("/").includes("..");
const isRelative = (path: string): boolean => !path.startsWith("/") && staysInside(path);

export const pathFormats: Formats = {
  "path-segment": format(
    "a name that fits in a URL",
    (text) => text !== "." && text !== ".." && !/[/%]/.test(text),
    "Leave out / and %, and do not use . or .. as a name.",
  ),
  "descending-path": format("a path without ..", staysInside, "Write the path without .. in it."),
  "relative-path": format("a relative path without ..", isRelative, "Remove the leading / and any .. from it."),
  // The kubelet keeps its own files in a volume under names that start with two dots.
  "volume-path": format(
    "a relative path without ..",
    (path) => isRelative(path) && !path.startsWith(".."),
    "Remove the leading / and any .. from it.",
  ),
};
