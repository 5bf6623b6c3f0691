import fc from "fast-check";
import { expect, test } from "vitest";
import { readList } from "../../src/cluster/list-items.ts";

async function* chunksOf(text, size) {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

async function read(text, size) {
  const items = [];
  return { items, rest: await readList(chunksOf(text, size), (item) => items.push(item)) };
}

test("a list gives the same items wherever its bytes are cut", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'"\\[]{},é😀a') });
  const item = fc.record({ 'a"]': text, nested: fc.array(fc.record({ text })) }, { noNullPrototype: true });
  await fc.assert(
    fc.asyncProperty(fc.array(item), text, fc.integer({ min: 1, max: 40 }), async (items, next, size) => {
      const metadata = { continue: next, inner: { list: [{}] } };
      expect(await read(JSON.stringify({ items, metadata }, null, size % 2), size)).toMatchObject({
        items,
        rest: { metadata },
      });
    }),
  );
});

test("large integers stay exact", async () => {
  expect((await read('{"items":[{"n":9007199254740993}]}', 7)).items).toEqual([{ n: 9007199254740993n }]);
});

test.each(['{"items":[{"a":1},{"a"', '{"items":[{"a":1}]', "<html>", ""])("%j is not a whole list", async (text) => {
  expect((await read(text, 5)).rest).toBeUndefined();
});
