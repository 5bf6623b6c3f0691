import { expect, test } from "vitest";
import { mirrored, refusalOf } from "../../src/fetch/places.ts";
import { chooseVersion } from "../../src/fetch/versions.ts";

const MIRRORS = {
  "oci://a.example": "oci://m.example/a",
  "oci://a.example/team/": "oci://t.example",
  "https://g.example/org/repo": "https://m.example/repo/",
  "git@g.example:": "https://m.example/git",
};

test.each([
  ["oci://a.example/x/y", "oci://m.example/a/x/y"],
  ["oci://a.example/team/y", "oci://t.example/y"],
  ["oci://a.example/team", "oci://t.example"],
  ["oci://a.example.org/x", "oci://a.example.org/x"],
  ["https://g.example/org/repo.git", "https://m.example/repo.git"],
  ["https://g.example/org/repository", "https://g.example/org/repository"],
  ["git@g.example:org/repo", "https://m.example/git/org/repo"],
])("the mirror of %s is %s", (url, expected) => {
  expect(mirrored(url, MIRRORS)).toBe(expected);
});

test.each([
  "https://a.example/x",
  "HTTPS://user:secret@A.example:8443/x?y",
  "ssh://git@a.example:22/org/repo.git",
  "git@a.example:org/repo.git",
  "http://127.0.0.1:1/x",
  "http://localhost/x",
  "http://[::1]:1/x",
])("%s is allowed", (url) => {
  expect(refusalOf(url, ["https", "ssh"], [])).toBeUndefined();
});

test.each([
  "http://a.example/x",
  "http://127.0.0.1.a.example/x",
  "http://127.0.0.1@a.example/x",
  "https://a.example\\@b.example/",
  "https://a.example/x\ny",
  "file:///etc",
  "/etc",
  "git://a.example/x",
  "ext::sh",
  "s3://bucket",
  "oci://a.example/x",
  "--upload-pack=x",
  "ssh://-oProxyCommand=x/y",
  "git@-x:y",
])("%j is refused", (url) => {
  expect(refusalOf(url, ["https", "ssh"], [])).toMatch(/plain/);
});

test.each([
  ["https://a.example/x", true],
  ["https://x.b.example/x", true],
  ["https://c.example:8443/x", true],
  ["git@a.example:x", true],
  ["https://c.example/x", false],
  ["https://b.example/x", false],
  ["https://a.example@d.example/x", false],
  ["http://127.0.0.1/x", false],
])("with a list of hosts, %s is allowed: %s", (url, isAllowed) => {
  expect(refusalOf(url, ["https", "ssh"], ["A.example", "*.b.example", "c.example:8443"]) === undefined).toBe(
    isAllowed,
  );
});

test.each([
  [undefined, "2.1"],
  ["*", "2.1"],
  ["1.x", "v1.10.0"],
  ["1.2", "1.2.5+build"],
  ["1.10.0", "v1.10.0"],
  ["~1.2.0", "1.2.5+build"],
  [">= 1.0.0, < 1.10.0", "1.2.5+build"],
  ["^1.0.0, !=1.10.0", "1.2.5+build"],
  ["1.0.0 - 1.2.3", "1.2.3"],
  ["<1 || 1.2.3", "1.2.3"],
  [">=1.0.0-0", "3.0.0-rc.1"],
  ["nightly", "nightly"],
])("the range %s chooses %s", (range, expected) => {
  expect(chooseVersion(["1.2.3", "v1.10.0", "1.2.5+build", "2.1", "3.0.0-rc.1", "nightly"], range)).toBe(expected);
});
