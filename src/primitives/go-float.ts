/** Go's `%g`: the shortest digits, with an exponent from a million up. */
export function formatGoFloat(value: number): string {
  if (Number.isNaN(value)) return "NaN";
  if (!Number.isFinite(value)) return value > 0 ? "+Inf" : "-Inf";
  if (Object.is(value, -0)) return "-0";
  const [digits, exponent] = value.toExponential().split("e");
  const power = Number(exponent);
  if (power >= -4 && power < 6) return String(value);
  return `${digits}e${power < 0 ? "-" : "+"}${String(Math.abs(power)).padStart(2, "0")}`;
}

export const DECIMAL_FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/;

/** Go's `ParseFloat`, which refuses a number too large for a double. */
export function parseGoFloat(text: string): number | undefined {
  if (/^nan$/i.test(text)) return Number.NaN;
  if (/^[-+]?inf(inity)?$/i.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  const hex = /^([-+]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([-+]?\d+)$/i.exec(text);
  let value = DECIMAL_FLOAT.test(text) ? Number(text) : Number.NaN;
  if (hex) {
    const [, sign, whole = "", fraction = "", exponent] = hex;
    value = Number.parseInt(sign + whole + fraction, 16) * 2 ** (Number(exponent) - 4 * fraction.length);
  }
  return Number.isFinite(value) ? value : undefined;
}
