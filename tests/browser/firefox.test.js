// Folded panels work without scripts, by features that each browser took up in its own time.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { rm } from "node:fs/promises";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { promisify } from "node:util";
import puppeteer from "puppeteer-core";
import { driftpress, findProgram, host, repository, scratch } from "./harness.js";

/** @import { Browser } from "puppeteer-core" */

const run = promisify(execFile);
/** A report with so many rows that every panel starts folded. */
const REPORT = "reports/004/";

describe("in Firefox", () => {
  /** @type {Browser} */
  let browser;
  /** @type {Awaited<ReturnType<typeof host>>} */
  let site;
  let folder = "";

  before(async () => {
    folder = await scratch();
    site = await host(path.join(folder, "site"), "/");
    await run(driftpress, ["build", "--root", repository, "--out", path.join(folder, "site"), "--base-url", site.base]);
    const executablePath = findProgram("FIREFOX", ["firefox-esr", "firefox"]);
    browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 120_000 });
  });

  after(async () => {
    await browser?.close();
    site?.close();
    await rm(folder, { recursive: true, force: true });
  });

  it("opens a folded panel, and the fold around it, when a link leads into it", async () => {
    const page = await browser.newPage();
    await page.goto(site.base + REPORT);
    const anchor = await page.$eval("#charts details:not([open]) > div", (panel) => panel.id);
    const isShown = () => page.$eval(`[id="${anchor}"] svg`, (chart) => chart.checkVisibility());
    assert.equal(await isShown(), false);
    await page.click(`#results table a[href$="#${anchor}"]`);
    await page.waitForSelector("#charts details[open] > :target");
    assert.equal(await isShown(), true);

    const arrived = await browser.newPage();
    await arrived.goto(`${site.base}${REPORT}#${anchor}`);
    await arrived.waitForSelector("#charts details[open] > :target");
  });

  it("prints the charts of folded panels", async () => {
    const page = await browser.newPage();
    await page.goto(site.base + REPORT);
    const folded = await page.$$eval("#charts details:not([open])", (panels) => panels.length);
    const charts = await page.$$eval("#charts .chart", (found) => found.length);
    assert.ok(folded > 0);
    const file = path.join(folder, "report.pdf");
    await page.pdf({ path: file });
    const { stdout } = await run("pdftotext", ["-layout", file, "-"]);
    // Each chart ends with its axis's label, on a line of its own.
    assert.equal(stdout.match(/^\s*Score$/gm)?.length, charts);
  });
});
