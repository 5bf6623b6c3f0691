#!/usr/bin/env node
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

/** A cache that is missing, or cannot be written, only costs time. */
function optionally<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}

/** Compiling is most of a short run, so V8's compiled code is kept beside the script. Node does so itself from 22 on. */
function runWithCodeCache(filename: string): void {
  const cache = `${filename}.${process.versions.v8}-${process.arch}.cache`;
  const cachedData = optionally(() => readFileSync(cache));
  const script = new Script(`(require=>{${readFileSync(filename, "utf8")}\n})`, { filename, cachedData });
  if (!cachedData) {
    process.once("exit", () =>
      optionally(() => {
        writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
        renameSync(`${cache}.${process.pid}`, cache);
      }),
    );
  }
  script.runInThisContext()(require);
}

// `check` runs on every commit, so it has a bundle of its own.
if (process.argv[2] === "check") {
  // A run is over in a second or two, so code that is optimised sooner beats code that is optimised better.
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=200");
  runWithCodeCache(join(__dirname, "check.js"));
} else import(pathToFileURL(join(__dirname, "main.mjs")).href);
