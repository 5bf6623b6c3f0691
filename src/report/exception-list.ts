import * as z from "zod";

export const exceptionListShape = z.object({
  time: z.iso.datetime().describe("The service's clock."),
  exceptions: z.array(
    z.object({
      rule: z.string(),
      match: z.object({ namespace: z.string(), kind: z.string(), name: z.string() }).partial().optional(),
      reason: z.string(),
      expires: z.string().describe("As it was written."),
      endsAt: z.iso.datetime(),
      profile: z.object({ name: z.string(), revision: z.int().optional() }),
      clusters: z.array(z.string()).describe("Those that are given this revision."),
    }),
  ),
});

export type ExceptionList = z.infer<typeof exceptionListShape>;
