import * as z from "zod";
import { configShape } from "../src/cli/config.ts";
import { testsShape } from "../src/engine/testing/shapes.ts";
import { moduleShapes } from "../src/policy/module/shapes.ts";
import { profileShapes } from "../src/policy/profile.ts";

/** For editors, by their file names. They are made from the shapes that the files are read with. */
export function jsonSchemas(): Record<string, string> {
  const { module, rules } = moduleShapes();
  const shapes = {
    module: ["A policy module of kubeverdict", z.discriminatedUnion("kind", [module, rules])],
    tests: ["The tests of a policy module of kubeverdict", testsShape],
    profile: ["A profile of kubeverdict", profileShapes().profile],
    config: [".kubeverdict.yaml", configShape()],
  } as const;
  return Object.fromEntries(
    Object.entries(shapes).map(([name, [title, shape]]) => {
      const schema = z.toJSONSchema(shape, { target: "draft-7", io: "input", unrepresentable: "any" });
      return [`${name}.json`, JSON.stringify({ title, ...schema })];
    }),
  );
}
