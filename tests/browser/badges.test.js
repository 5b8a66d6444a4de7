// Badges, as shields.io draws them and as a phone shows them.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdir, readFile, rm } from "node:fs/promises";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { promisify } from "node:util";
import axe from "axe-core";
import { makeBadge } from "badge-maker";
import { driftpress, host, launch, repository, scratch, watched } from "./harness.js";

/** @import { Browser } from "playwright-core" */
/** @typedef {{ schemaVersion: number, label: string, message: string, color: string }} Endpoint */

const realReceipts = process.env.DRIFTPROOF_RECEIPTS;
const PROJECTS = [
  { name: "the simulated project's badges", args: ["--root", repository], skip: false },
  {
    name: "the Driftproof example's badges",
    args: ["--root", path.join(repository, "examples/driftproofhq"), "--receipts", path.resolve(realReceipts ?? "")],
    skip: !realReceipts && "DRIFTPROOF_RECEIPTS does not name the folder of real receipts",
  },
];

for (const project of PROJECTS) {
  describe(project.name, { skip: project.skip }, () => {
    /** @type {Browser} */
    let browser;
    /** @type {Awaited<ReturnType<typeof host>>} */
    let site;
    let folder = "";
    /** @type {string[]} */
    let files = [];

    before(async () => {
      folder = await scratch();
      site = await host(folder, "/");
      await promisify(execFile)(driftpress, ["build", ...project.args, "--out", folder, "--base-url", site.base]);
      const names = await readdir(path.join(folder, "badges"), { recursive: true });
      files = names.map((name) => `badges/${name.replaceAll(path.sep, "/")}`).sort();
      browser = await launch();
    });

    after(async () => {
      await browser?.close();
      site?.close();
      await rm(folder, { recursive: true, force: true });
    });

    /** The list of all skills, and then each skill's page. */
    const pages = () => ["badges/", ...files.flatMap((file) => file.match(/^badges\/[^/]+\/(?=index\.html$)/) ?? [])];

    it("render with shields.io's badge-maker", async () => {
      const endpoints = files.filter((file) => file.endsWith(".json"));
      assert.ok(endpoints.length > 10);
      for (const file of endpoints) {
        /** @type {unknown} */
        const parsed = JSON.parse(await readFile(path.join(folder, file), "utf8"));
        const { schemaVersion, ...format } = /** @type {Endpoint} */ (parsed);
        assert.equal(schemaVersion, 1);
        // It refuses an unknown field, but draws an unknown colour in its default one.
        const svg = makeBadge(format);
        assert.ok(svg.includes(`<title>${format.label}: ${format.message}</title>`), file);
        const isDefaultColour = svg === makeBadge({ ...format, color: "no such colour" });
        assert.equal(isDefaultColour, format.color === "brightgreen", file);
      }
    });

    it("are legible at 375 px, on pages that fit", () =>
      watched(browser, site.base, { viewport: { width: 375, height: 700 } }, async (page) => {
        for (const address of pages()) {
          await page.goto(site.base + address);
          const faults = await page.evaluate(async () => {
            const images = [...document.images];
            images.forEach((image) => (image.loading = "eager"));
            await Promise.all(images.map((image) => image.decode()));
            // The type is 11 px at full size.
            const small = images.filter((image) => (11 * image.width) / image.naturalWidth < 9);
            const { scrollWidth, clientWidth } = document.documentElement;
            return [...small.map((image) => image.alt), ...(scrollWidth > clientWidth ? ["too wide"] : [])];
          });
          assert.deepEqual(faults, [], address);
        }
      }));

    it("come with Markdown whose image and link both work", () =>
      watched(browser, site.base, {}, async (page) => {
        await page.goto(site.base + pages()[1]);
        const [, image, link] = (await page.locator("pre").first().innerText()).match(/^\[!\[.+\]\((.+)\)\]\((.+)\)$/) ?? [];
        assert.ok(image && link);
        assert.match(await (await page.request.get(image)).text(), /^<svg /);
        await page.goto(link, { waitUntil: "commit" });
        await page.waitForURL(/\/(r|skills)\/[^/]+\/$/);
      }));

    for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
      it(`are on pages with no accessibility violation in ${colorScheme}`, () =>
        watched(browser, site.base, { colorScheme }, async (page) => {
          for (const address of pages().slice(0, 2)) {
            await page.goto(site.base + address);
            await page.evaluate(axe.source);
            assert.deepEqual(await page.evaluate(async () => (await axe.run()).violations.map(({ id }) => id)), [], address);
          }
        }));
    }
  });
}
