import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { REFERENCE } from "../../src/report/reference.ts";
import { FOLDER, referencePages } from "./pages.ts";

rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER);
for (const [name, text] of referencePages(REFERENCE)) writeFileSync(join(FOLDER, name), text);
