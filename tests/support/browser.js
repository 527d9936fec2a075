// The system's Chromium, driven by Playwright.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const LAPTOP = { viewport: { width: 1366, height: 768 } };
export const PHONE = { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true, deviceScaleFactor: 2 };

export function launchBrowser() {
  const candidates = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? candidates.find((file) => fs.existsSync(file)) });
}

/** One browser for all the tests of a `describe`. A script error or a breach of the page's policy fails them. */
export function useBrowser() {
  const errors = [];
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(async () => {
    await browser.close();
    assert.deepEqual(errors, []);
  });

  return {
    async newPage(options = LAPTOP) {
      const context = await browser.newContext(options);
      context.setDefaultTimeout(20000);
      context.on("weberror", (error) => errors.push(error.error().message));
      context.on("console", (message) => /Content.Security.Policy/.test(message.text()) && errors.push(message.text()));
      return context.newPage();
    },
  };
}

/** Waits until a trial takes keys. Before its script has run, Confirm is enabled too, but no figure is marked shown. */
export const trial = (page, position) =>
  page.locator(`main:has([name=position][value="${position}"]):has(figure.shown) #confirm:enabled`).waitFor();

/**
 * Checks a page against WCAG 2.2 AA and for sideways scrolling. With FLINCH_SCREENSHOTS set to a folder, it also
 * leaves a picture there, to be looked at.
 */
export async function inspect(page, name, { fullPage = true } = {}) {
  const { width } = page.viewportSize();
  if (process.env.FLINCH_SCREENSHOTS) {
    await page.screenshot({ path: path.join(process.env.FLINCH_SCREENSHOTS, `${name}-${width}.png`), fullPage });
  }
  await page.evaluate(axe.source);
  const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];
  const { violations } = await page.evaluate((options) => window.axe.run(options), { runOnly, preload: false });
  assert.deepEqual(violations.map(({ id, nodes }) => `${name}: ${id}: ${nodes.map((node) => node.html).join(" ")}`), []);
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width, `${name} scrolls sideways`);
}
