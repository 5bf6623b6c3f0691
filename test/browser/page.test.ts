import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { INCIDENTS } from "../../src/web/samples.ts";
import { serve } from "../support/cli.ts";
import { change, pod, privilegedPod, review } from "../support/objects.ts";
import { ADMIN, client, profileUsing } from "../support/service.ts";

const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
const { url, stop } = await serve([], { KUBEVERDICT_ADMIN_TOKEN: ADMIN });
afterAll(() => Promise.all([browser.close(), stop()]));

/** Any error, breach of the content security policy or call to another host fails the test. */
async function open(hash = "", options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, ...options });
  const faults = [];
  page.setDefaultTimeout(15_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "console",
    (line) => line.type() === "error" && !/status of 40\d/.test(line.text()) && faults.push(line.text()),
  );
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  onTestFinished(() => page.close().then(() => expect(faults).toEqual([])));
  await page.goto(`${url}/${hash}`);
  return page;
}

const shoot = (page, name) =>
  process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
const rulesOn = (page) => page.locator(".findings .rule").allTextContents();
const soon = (look) => expect.poll(look, { timeout: 15_000 });

async function write(page, editor, text) {
  await page.getByRole("textbox", { name: editor }).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Backspace");
  await page.keyboard.insertText(text);
}

test("findings follow the text, the modules and the release", async () => {
  const page = await open();
  await page.locator(".cm-lintRange-error").first().waitFor();
  await shoot(page, "playground");
  await write(page, "Manifest", JSON.stringify(privilegedPod, null, 1));
  await soon(() => page.getByRole("status").textContent()).toMatch(/^allow/);
  await page.getByText(/^Modules/).click();
  await page.getByLabel("pod-security-baseline").check();
  await soon(() => page.locator(".cm-lintRange-error").allTextContents()).toEqual(["true"]);
  await page.getByLabel("Kubernetes").first().selectOption("1.30");
  await soon(() => page.getByRole("status").textContent()).toContain("Kubernetes 1.30");
});

test.each(INCIDENTS.map(({ title }, index) => [title, index]))("%s is one click away", async (name, index) => {
  const modules = ["hard-anti-affinity", "crd-models", "node-maintenance", "scheduler-config", "affinity"];
  const page = await open();
  await page.getByRole("button", { name }).click();
  await soon(() => page.getByRole("button", { name }).getAttribute("aria-pressed")).toBe("true");
  await soon(async () => (await rulesOn(page))[0]).toMatch(new RegExp(`^${modules[index]}`));
});

test("a rule of your own runs, and its mistakes are shown in place", async () => {
  const page = await open();
  await page.getByRole("button", { name: "Add your own rule" }).click();
  const editor = page.getByRole("textbox", { name: "Your own rule" });
  const starter = (await editor.locator(".cm-line").allTextContents()).join("\n");
  const name = /name: ([\w-]+)/.exec(starter)[1];
  await soon(async () => (await rulesOn(page)).join()).toContain(`${name}/`);
  await write(page, "Your own rule", starter.replace("self.image", "self.imgae"));
  await soon(() => page.getByRole("alert").textContent()).toContain('Did you mean "image"?');
  await soon(() => editor.locator(".cm-lintRange-error").allTextContents()).toEqual(["imgae"]);
});

test("markup in a manifest stays text", async () => {
  const page = await open();
  await write(page, "Manifest", JSON.stringify(change(pod, { "metadata.name": "<img src=x>" })));
  await soon(() => page.locator(".findings").textContent()).toContain("<img src=x>");
  expect(await page.locator("main img").count()).toBe(0);
});

test("the keyboard leaves the editor, and a finding leads back to its line", async () => {
  const page = await open();
  await page.locator(".findings li").first().waitFor();
  await page.getByRole("textbox", { name: "Manifest" }).focus();
  for (const key of ["Escape", "Tab", "Tab", "Tab", "Tab"]) await page.keyboard.press(key);
  expect(await page.locator(":focus").textContent()).toMatch(/^line \d+/);
  await page.keyboard.press("Enter");
  const marked = await page.locator(".cm-lintRange-error").first().textContent();
  await soon(() => page.evaluate(() => String(getSelection()))).toBe(marked);
});

test("rules can be searched and linked to", async () => {
  const page = await open("#rules/runnable/probe-port", { colorScheme: "dark" });
  await soon(() => page.locator("details[open]").textContent()).toMatch(/runnable\/probe-port.*Fix:.*Fails:/s);
  await page.getByRole("searchbox").fill("privileged");
  await soon(() => page.locator("summary .rule").allTextContents()).toContain("pod-security-baseline/privileged");
  await shoot(page, "rules");
});

test("a token opens the profiles and the decisions", async () => {
  const call = client(url);
  await call("PUT", "/v1/profiles/own", profileUsing("kubernetes"));
  await call("PUT", "/v1/profiles/own", profileUsing("kubernetes", "pod-security-baseline"));
  await call("PUT", "/v1/clusters/east", { profile: "own" });
  for (const object of [pod, privilegedPod, privilegedPod])
    await call("POST", "/v1/clusters/east/admit", review(object));

  const page = await open("#profiles");
  await page.getByLabel("Token").fill(ADMIN);
  await page.keyboard.press("Enter");
  await soon(() => page.locator("summary b").allTextContents()).toEqual(["Revision 2", "Revision 1"]);
  await shoot(page, "profiles");
  await page.getByRole("link", { name: "decisions" }).click();
  await soon(() => page.locator(".figures dd").allTextContents()).toEqual(["2", "0", "1"]);
  expect(await page.getByRole("img", { name: /^Denials/ }).getAttribute("aria-label")).toMatch(/ 2(,|$)/);
  expect(await page.getByLabel("Top rules").textContent()).toContain("pod-security-baseline/privileged");
  await soon(() => page.getByLabel("Decisions").locator("tbody tr").count()).toBe(2);
  await shoot(page, "decisions");
});

test.each(["playground", "rules"])("the %s fits a phone, in the dark too", async (name) => {
  const page = await open(`#${name}`, { viewport: { width: 360, height: 1300 }, colorScheme: "dark" });
  await page
    .locator(name === "rules" ? ".card" : ".findings li")
    .first()
    .waitFor();
  const look = () => [document.documentElement.scrollWidth, getComputedStyle(document.body).backgroundColor];
  expect(await page.evaluate(look)).toEqual([360, "rgb(18, 21, 27)"]);
  await shoot(page, `phone-${name}`);
});
