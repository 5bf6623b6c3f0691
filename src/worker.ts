export { app as default } from "./api/app.ts";
