import { command } from "./commands/check.ts";
import { run } from "./program.ts";

run([async () => ({ command })]);
