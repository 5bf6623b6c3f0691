/** 64 bits as hex. It is quick and no secret. Fingerprints and the index of the decision log rest on it staying so. */
export function hashOf(text: string): string {
  const halves = [0x811c9dc5, 0x2545f491].map((seed, half) => {
    let hash = seed;
    for (let index = 0; index < text.length; index++)
      hash = Math.imul(hash ^ text.charCodeAt(index), half ? 0x5bd1e995 : 0x01000193);
    return (hash >>> 0).toString(16).padStart(8, "0");
  });
  return halves.join("");
}
