import type { ReportFormat } from "./format.ts";

export const json: ReportFormat = {
  contentType: "application/json",
  render: (verdict) => `${JSON.stringify(verdict)}\n`,
};
