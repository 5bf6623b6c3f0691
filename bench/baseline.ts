import { Hono } from "hono";

// The least that any webhook on this platform must do.

export default new Hono().post("/v1/clusters/:cluster/admit", async (context) => {
  const { apiVersion, kind, request } = await context.req.json();
  return context.json({ apiVersion, kind, response: { uid: request.uid, allowed: true } });
});
