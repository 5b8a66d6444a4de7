// What a reader finds first on the Driftproof example, and how they find the rest.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdir, rm } from "node:fs/promises";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { promisify } from "node:util";
import { driftpress, host, launch, repository, scratch, watched } from "./harness.js";

/** @import { Browser } from "playwright-core" */

const PHONE = { width: 375, height: 667 };
const receipts = process.env.DRIFTPROOF_RECEIPTS;

describe("the Driftproof example's findings", { skip: !receipts && "DRIFTPROOF_RECEIPTS does not name the folder of real receipts" }, () => {
  /** @type {Browser} */
  let browser;
  /** @type {Awaited<ReturnType<typeof host>>} */
  let site;
  let folder = "";

  before(async () => {
    folder = await scratch();
    site = await host(folder, "/evals/");
    const project = ["--root", path.join(repository, "examples/driftproofhq"), "--receipts", path.resolve(receipts ?? "")];
    await promisify(execFile)(driftpress, ["build", ...project, "--out", folder, "--base-url", site.base]);
    browser = await launch();
  });

  after(async () => {
    await browser?.close();
    site?.close();
    await rm(folder, { recursive: true, force: true });
  });

  it("stand on a phone's first screen with their largest doubt", () =>
    watched(browser, site.base, { viewport: PHONE }, async (page) => {
      const reports = (await readdir(path.join(folder, "reports"))).filter((name) => /^\d+$/.test(name));
      for (const address of [...reports.map((id) => `reports/${id}/`), "skills/git-workflow-and-versioning/", ""]) {
        await page.goto(site.base + address);
        const box = await page.locator(".finding + .doubt").boundingBox();
        assert.ok(box && box.y + box.height <= PHONE.height, address);
      }
      await page.goto(`${site.base}reports/005/`);
      assert.match(await page.locator(".finding").innerText(), /\$7\.72 to \$129\.29/);
    }));

  // At commit 6c5405d these pages were 22,205, 22,012 and 11,763 px high, so each limit is under half.
  it("are on pages of a few screens, with folds closed", () =>
    watched(browser, site.base, { viewport: PHONE }, async (page) => {
      for (const [address, screens] of Object.entries({ "reports/007/": 8, "reports/013/": 8, "skills/git-workflow-and-versioning/": 4 })) {
        await page.goto(site.base + address);
        const height = await page.evaluate(() => document.documentElement.scrollHeight);
        assert.ok(height <= screens * PHONE.height, `${address} is ${height} px high`);
      }
    }));

  it("can be searched, by an index that no other page loads", () =>
    watched(browser, site.base, {}, async (page) => {
      let loads = 0;
      page.on("request", (request) => (loads += Number(request.url().endsWith("index.json"))));
      await page.goto(site.base);
      assert.equal(loads, 0);
      await page.getByRole("navigation").getByRole("link", { name: "Search" }).click();
      for (const [words, title] of Object.entries({ "haiku 4.5": "Claude Haiku 4.5", "semver-clean-bump": "git-workflow-and-versioning", timeout: "Report 007" })) {
        await page.getByRole("searchbox").fill(words);
        await page.locator("#found").getByRole("link", { name: title }).first().waitFor();
      }
      await page.locator("#found").getByRole("link", { name: "Report 007" }).click();
      await page.waitForURL(`${site.base}reports/007/`);
      await page.goto(`${site.base}search/?q=(%3Cb%3E`);
      await page.getByText("No results.").waitFor();
    }));

  for (const viewport of [PHONE, { width: 1280, height: 800 }]) {
    it(`can be sorted by cost at ${viewport.width} px`, () =>
      watched(browser, site.base, { viewport }, async (page) => {
        await page.goto(`${site.base}reports/005/`);
        const heading = "Added cost per 1,000 calls";
        const costs = () => page.locator(`#results td[data-label="${heading}"]`).allTextContents();
        await page.getByRole("button", { name: heading }).click();
        const dearestFirst = await costs();
        assert.deepEqual([dearestFirst.length, ...dearestFirst.slice(0, 2), dearestFirst.at(-1)], [30, "$147.88", "$129.29", "−$499.46"]);
        await page.getByRole("button", { name: heading }).click();
        assert.deepEqual(await costs(), dearestFirst.reverse());
      }));
  }

  it("keep a long table's header in view", () =>
    watched(browser, site.base, { viewport: { width: 1280, height: 600 }, javaScriptEnabled: false }, async (page) => {
      await page.goto(`${site.base}reports/005/`);
      await page.locator("#results tbody tr").nth(25).scrollIntoViewIfNeeded();
      assert.equal((await page.locator("#results thead").boundingBox())?.y, 0);
    }));

  it("have a chart to save, with every row and no word cut off", () =>
    watched(browser, site.base, { viewport: { width: 1280, height: 800 } }, async (page) => {
      for (const [address, rows] of Object.entries({ "reports/005/": 30, "reports/014/": 6, "skills/commit-work/": 6 })) {
        await page.goto(site.base + address);
        const file = await page.locator(".opening a[download]").evaluate((/** @type {HTMLAnchorElement} */ link) => link.href);
        // A browser asks for an icon beside an image that it shows alone.
        await page.setContent(await (await page.request.get(file)).text());
        assert.equal(await page.locator('svg.dp[role="img"]').count(), rows);
        const cut = await page.evaluate(() => {
          const frame = document.querySelector("svg")?.getBoundingClientRect() ?? new DOMRect();
          const isCut = (/** @type {DOMRect} */ box) => box.left < frame.left || box.right > frame.right || box.bottom > frame.bottom;
          return [...document.querySelectorAll("text")].filter((text) => isCut(text.getBoundingClientRect())).map((text) => text.textContent);
        });
        assert.deepEqual(cut, []);
      }
    }));
});
