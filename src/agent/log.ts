/** One line of JSON on standard output. No caller passes a token or the content of an object. */
export function log(level: "info" | "warn", message: string, more: object = {}): void {
  console.log(JSON.stringify({ time: new Date().toISOString(), level, message, ...more }));
}
