import { LimitError } from "../primitives/errors.ts";
import { LIMITS } from "../primitives/limits.ts";

/** How many values some texts may hold together. Memory follows values, and a few bytes can make one. */
export class Allowance {
  private readonly limit: number;
  private spent = 0;

  constructor(limit: number = LIMITS.values) {
    this.limit = limit;
  }

  require(values: number): void {
    if (this.spent + values > this.limit)
      throw new LimitError(`The input holds more than ${this.limit} values. Send less at a time.`);
  }

  spend(values: number): void {
    this.require(values);
    this.spent += values;
  }
}
