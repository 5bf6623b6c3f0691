import { Context } from "../../src/engine/context.ts";
import { Inspector } from "../../src/engine/inspector.ts";
import { inlineBundle } from "../../src/policy/built-in.ts";
import { readAll } from "../../src/policy/errors.ts";
import { select } from "../../src/policy/selection.ts";
import { resultOf, sources } from "./judge.ts";

/** The object as validation sees it, or `refused`. */
export function mutated(object, policy, kubernetes = "1.34") {
  if (resultOf(object, { policy, kubernetes, modules: "kubernetes" }).verdict === "deny") return "refused";
  const selection = select({ kubernetes }, { inline: inlineBundle(sources("policy.yaml", policy)) });
  const inspector = new Inspector(new Context({ selection, now: new Date(), size: 0 }));
  return inspector.submit(readAll(sources("app.yaml", object))[0], undefined).subject.object;
}
