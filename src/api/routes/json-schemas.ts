import schemas from "../../generated/editors.json" with { type: "json" };
import { getOwn } from "../../primitives/json.ts";
import { enumerate, quote } from "../../primitives/wording.ts";
import type { Endpoint } from "../endpoint.ts";
import { Problem } from "../problem.ts";

const NAMES = enumerate(Object.keys(schemas), "or");

export const jsonSchemaEndpoint: Endpoint = {
  method: "get",
  path: "/schemas/{name}",
  operationId: "readJsonSchema",
  summary: `Read a JSON Schema for editors: ${NAMES}`,
  access: "anyone",
  responses: { 200: { description: "JSON Schema, draft 7" } },
  handle(context) {
    const name = context.req.param("name") ?? "";
    const schema = getOwn<string>(schemas, name);
    if (schema === undefined) throw new Problem(404, `There is no schema ${quote(name)}. Use ${NAMES}.`);
    return context.body(schema, 200, { "content-type": "application/schema+json", "access-control-allow-origin": "*" });
  },
};
