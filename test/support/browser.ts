import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";

/** Await it at the top of a test file. It gives a function that opens a page for one test. */
export async function startBrowser() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
  afterAll(() => browser.close());

  /** Any error, breach of the content security policy or call to another host fails the test. */
  return async function open(address, { token = "", ...options } = {}) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, ...options });
    const faults = [];
    page.setDefaultTimeout(30_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => {
      if (line.type() === "error" && !line.text().startsWith("Failed to load resource")) faults.push(line.text());
    });
    page.on("request", (request) => request.url().startsWith(new URL(address).origin) || faults.push(request.url()));
    onTestFinished(() => page.close().then(() => expect(faults).toEqual([])));
    await page.goto(address);
    if (token) await enterToken(page, token);
    return page;
  };
}

export async function enterToken(page, token) {
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
}

export const soon = (look) => expect.poll(look, { timeout: 30_000 });

export const textOf = (locator) => async () => (await locator.allInnerTexts()).join(" ").replace(/\s+/g, " ");

export const rowsOf = (page, table) => async () =>
  (await page.getByRole("table", { name: table }).locator("tbody tr").allInnerTexts()).map((text) =>
    text.replace(/\s+/g, " ").trim(),
  );

export const editorOf = (page, name) => page.getByRole("textbox", { name });

export const contentOf = async (page, name) =>
  (await editorOf(page, name).locator(".cm-line").allTextContents()).join("\n");

export async function write(page, editor, text) {
  await editorOf(page, editor).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Backspace");
  await page.keyboard.insertText(typeof text === "string" ? text : JSON.stringify(text, null, 1));
}
