import { lazy } from "../../formats/lazy.ts";
import { type Embedding, parseEmbedding } from "./embedding.ts";
import type { ModuleContent } from "./format.ts";
import { Rule } from "./rule.ts";
import { declareFacts, declareVariables } from "./scope.ts";

/** The module that answers as the API server would. The engine gives it checks that no rule could express. */
export const SERVER_MODULE = "kubernetes";

/** An immutable, verified set of rules. */
export class PolicyModule {
  readonly name: string;
  readonly version: string;
  readonly digest: string;
  readonly content: ModuleContent;
  readonly rules: () => readonly Rule[];
  readonly embeddings: () => readonly Embedding[];

  constructor(content: ModuleContent, digest: string) {
    this.name = content.name;
    this.version = content.version;
    this.digest = digest;
    this.content = content;
    this.embeddings = lazy(() => (content.embeds ?? []).map((spec) => parseEmbedding(spec, [])));
    this.rules = lazy(() => {
      const variables = declareVariables(content.variables, 0, declareFacts(content.facts));
      return content.rules.map((rule) => new Rule(content.name, rule, variables));
    });
  }
}
