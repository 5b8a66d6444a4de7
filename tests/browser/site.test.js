// The built sites, as a reader meets them.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { promisify } from "node:util";
import axe from "axe-core";
import { driftpress, host, launch, repository, scratch, watched } from "./harness.js";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

const PHONE = { width: 375, height: 700 };
const TABLET = { width: 768, height: 1024 };
const DESKTOP = { width: 1280, height: 800 };

/** The addresses of each kind of page. */
const KINDS = {
  home: /^$/,
  reports: /^reports\/$/,
  report: /^reports\/[^/]+\/$/,
  superseded: /^reports\/[^/]+\/v[\d.]+\/$/,
  essays: /^writing\/$/,
  essay: /^writing\/[^/]+\/$/,
  figures: /^figures\/writing\/[^/]+\/$/,
  plain: /^method\/$/,
  receipts: /^r\/$/,
  receipt: /^r\/[0-9a-f]{64}\/$/,
  skills: /^skills\/$/,
  skill: /^skills\/[^/]+\/$/,
  grid: /^across-models\/$/,
  glossary: /^glossary\/$/,
  badges: /^badges\/$/,
  skillBadges: /^badges\/[^/]+\/$/,
  search: /^search\/$/,
  data: /^data\/$/,
  missing: /^404\.html$/,
};

const realReceipts = process.env.DRIFTPROOF_RECEIPTS;
const PROJECTS = [
  {
    name: "the simulated project, under a sub-path",
    args: ["--root", repository],
    prefix: "/evals/skills/",
    skip: false,
    // axe is slow over a report, so these stand for the rest: amendments, durability, value, a control, trials.
    audited: ["001", "002", "004", "005", "008", "014"],
    more: ["models/", "models/heron-3/"],
  },
  {
    name: "the Driftproof example",
    args: ["--root", path.join(repository, "examples/driftproofhq"), "--receipts", path.resolve(realReceipts ?? "")],
    prefix: "/",
    skip: !realReceipts && "DRIFTPROOF_RECEIPTS does not name the folder of real receipts",
    // Refusals, counted runs and repeated runs.
    audited: ["006", "010", "013"],
    more: [],
  },
];

/**
 * The text and the box of the preview that is showing, if one is. A pseudo-element has no box
 * that a script can ask for, so this asks the DevTools protocol.
 * @param {Page} page
 * @param {string} selector
 */
async function preview(page, selector) {
  const text = await page.locator(selector).evaluate((figure) => getComputedStyle(figure, "::after").content);
  if (text === "none") return undefined;
  const session = await page.context().newCDPSession(page);
  const { root } = await session.send("DOM.getDocument");
  const { nodeId } = await session.send("DOM.querySelector", { nodeId: root.nodeId, selector });
  const { node } = await session.send("DOM.describeNode", { nodeId });
  const bubble = node.pseudoElements?.find((pseudo) => pseudo.pseudoType === "after");
  assert.ok(bubble);
  const { model } = await session.send("DOM.getBoxModel", { backendNodeId: bubble.backendNodeId });
  await session.detach();
  const [left = NaN, top = NaN] = model.border;
  return { text, left, top, right: left + model.width, bottom: top + model.height };
}

for (const project of PROJECTS) {
  describe(project.name, { skip: project.skip }, () => {
    /** @type {Browser} */
    let browser;
    /** @type {Awaited<ReturnType<typeof host>>} */
    let site;
    let folder = "";
    /** @type {string[]} */
    let addresses = [];

    before(async () => {
      folder = await scratch();
      site = await host(folder, project.prefix);
      await promisify(execFile)(driftpress, ["build", ...project.args, "--out", folder, "--base-url", site.base]);
      const files = (await readdir(folder, { recursive: true })).filter((file) => file.endsWith(".html"));
      addresses = files.map((file) => file.replaceAll(path.sep, "/").replace(/index\.html$/, "")).sort();
      browser = await launch();
    });

    after(async () => {
      await browser?.close();
      site?.close();
      await rm(folder, { recursive: true, force: true });
    });

    /** @param {RegExp} kind */
    function first(kind) {
      const isRedirect = (/** @type {string} */ address) =>
        address.endsWith("/") && readFileSync(path.join(folder, address, "index.html"), "utf8").includes('http-equiv="refresh"');
      const found = addresses.find((address) => kind.test(address) && !isRedirect(address));
      assert.ok(found !== undefined, `no page matches ${kind}`);
      return found;
    }
    const oneOfEachKind = () => [...Object.values(KINDS).map(first), ...project.more];
    const reports = () => addresses.filter((address) => KINDS.report.test(address));

    /**
     * Gathers what `check` finds wrong on each page, so that one run names all of it.
     * @param {string[]} pages
     * @param {BrowserContextOptions} options
     * @param {(page: Page) => Promise<string[]>} check
     */
    function onEach(pages, options, check) {
      return watched(browser, site.base, options, async (page) => {
        const faults = [];
        for (const address of new Set(pages)) {
          await page.goto(site.base + address);
          faults.push(...(await check(page)).map((fault) => `/${address}: ${fault}`));
        }
        assert.deepEqual(faults, []);
      });
    }

    it("leads from a figure to its samples in two clicks, without JavaScript", () =>
      watched(browser, site.base, { javaScriptEnabled: false }, async (page) => {
        await page.goto(site.base + first(KINDS.essay));
        const figure = page.locator('.prose a.fig[href$="/tally/regressed"]:not(.superseded)').first();
        const count = /\d+/.exec(await figure.innerText())?.[0];
        await figure.click();

        const derivation = page.locator(".derivation:target");
        assert.match(await derivation.locator("h2").innerText(), new RegExp(`^${count} of \\d+\\s+clearly fell`));
        const link = derivation.locator('a[href*="/r/"]').first();
        const title = await link.innerText();
        await link.click();

        await page.waitForURL(/\/r\/[0-9a-f]{64}\/$/);
        assert.equal(await page.locator("h1").innerText(), title);
        const shown = (await page.locator(".case pre").first().innerText()).match(/[\d.]+/g) ?? [];
        const original = await page.request.get(new URL("receipt.json", page.url()).href);
        const json = (await original.text()).replace(/\s/g, "");
        assert.ok(shown.length > 1 && json.includes(`[${shown.join(",")}]`), `the receipt has no samples ${shown.join(" ")}`);
      }));

    for (const viewport of [DESKTOP, PHONE]) {
      it(`previews a figure on hover and on focus, inside a window of ${viewport.width} px`, () =>
        watched(browser, site.base, { viewport }, async (page) => {
          await page.goto(site.base + first(KINDS.essay));
          const count = await page.locator("a.fig").evaluateAll((figures) => {
            figures.forEach((figure, place) => (figure.id = `figure-${place}`));
            return figures.length;
          });
          assert.ok(count > 0);
          for (let place = 0; place < count; place += Math.ceil(count / 8)) {
            const selector = `#figure-${place}`;
            const figure = page.locator(selector);
            const opening = (await figure.getAttribute("data-preview"))?.split(/[\n"]/)[0];
            for (const action of /** @type {const} */ (["hover", "focus"])) {
              assert.equal(await preview(page, selector), undefined);
              await figure[action]();
              const shown = await preview(page, selector);
              assert.ok(opening && shown?.text.includes(opening), `no preview on ${action} of ${selector}`);
              const inside = shown && shown.left >= 0 && shown.top >= 0 && shown.right <= viewport.width && shown.bottom <= viewport.height;
              assert.ok(inside, `the preview leaves the window: ${JSON.stringify(shown)}`);
              await page.mouse.move(0, 0);
              await figure.blur();
            }
          }
        }));
    }

    for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
      it(`has no accessibility violation in ${colorScheme}`, () => {
        const others = oneOfEachKind().filter((address) => !KINDS.report.test(address));
        const pages = [...others, ...project.audited.map((id) => `reports/${id}/`)];
        return onEach(pages, { colorScheme, viewport: DESKTOP }, async (page) => {
          await page.evaluate(axe.source);
          // The folds after these only repeat them.
          await page.evaluate(() => [...document.querySelectorAll("details")].slice(0, 30).forEach((details) => (details.open = true)));
          return page.evaluate(async (onlyColour) => {
            // Dark differs from light in nothing but its colours.
            const runOnly = onlyColour ? { runOnly: ["color-contrast", "link-in-text-block"] } : {};
            const { violations } = await axe.run({ resultTypes: ["violations"], ...runOnly });
            return violations.map(({ id, nodes }) => `${id}, ${nodes.length} times, first at ${nodes[0]?.html}`);
          }, colorScheme === "dark");
        });
      });
    }

    for (const viewport of [PHONE, TABLET, DESKTOP]) {
      it(`fits ${viewport.width} px, with every verdict in view`, () =>
        onEach([...oneOfEachKind(), ...reports()], { viewport }, (page) =>
          page.evaluate(() => {
            document.querySelectorAll("details").forEach((details) => (details.open = true));
            const { scrollWidth, clientWidth } = document.documentElement;
            const outside = [...document.querySelectorAll(".v, svg text")].filter((element) => {
              const { left, right } = element.getBoundingClientRect();
              return left < 0 || right > clientWidth;
            });
            const faults = outside.map((element) => `“${element.textContent}” is out of view`);
            return scrollWidth > clientWidth ? [`the page is ${scrollWidth} px wide`, ...faults] : faults;
          }),
        ));

      it(`shows every figure of a table whole at ${viewport.width} px, beside its row's name`, () =>
        onEach([...reports(), ...oneOfEachKind()], { viewport }, (page) =>
          page.evaluate(() => {
            document.querySelectorAll("details").forEach((details) => (details.open = true));
            /** @param {Element} cell */
            const isWhole = (cell) => {
              const text = document.createRange();
              text.selectNodeContents(cell);
              const [ink, box] = [text.getBoundingClientRect(), cell.getBoundingClientRect()];
              const frame = (cell.closest(".scroll") ?? document.body).getBoundingClientRect();
              return ink.width > 1 && ink.left >= frame.left - 1 && ink.right <= Math.min(frame.right, box.right) + 1;
            };
            const faults = [];
            // The tables that an author types may scroll, under their first column.
            for (const row of document.querySelectorAll("main > :not(.prose, article) tbody tr, .embed tbody tr")) {
              const cells = [...row.querySelectorAll("th, th b, td")].filter((cell) => cell.tagName !== "TD" || /\d/.test(cell.textContent ?? ""));
              faults.push(...cells.filter((cell) => !isWhole(cell)).map((cell) => `“${cell.textContent}” is cut`));
              if (row.getBoundingClientRect().height > innerHeight && !row.closest(".across-models, .inputs")) faults.push(`“${cells[0]?.textContent}” scrolls away from its figures`);
            }
            return faults;
          }),
        ));
    }

    it("keeps badges at their own size at 375 px", () =>
      onEach([first(KINDS.skill), first(KINDS.skillBadges), first(KINDS.receipt)], { viewport: PHONE }, (page) =>
        page.locator("main img").evaluateAll((/** @type {HTMLImageElement[]} */ badges) =>
          badges.filter((badge) => badge.width < 0.85 * badge.naturalWidth).map((badge) => `${badge.src} is shrunk to ${badge.width} px`),
        ),
      ));

    it("fits 375 px however long the names are", () =>
      onEach(["", ...project.audited.map((id) => `reports/${id}/`), first(KINDS.receipt), first(KINDS.skill)], { viewport: PHONE }, (page) =>
        page.evaluate(() => {
          const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
          for (let text = texts.nextNode(); text; text = texts.nextNode()) {
            if (text.parentElement?.closest(".v, nav")) continue;
            text.nodeValue = text.nodeValue?.replace(/[a-z]+(-\w+)+/g, "unbroken_".repeat(8)) ?? null;
          }
          const { scrollWidth, clientWidth } = document.documentElement;
          return scrollWidth > clientWidth ? [`the page is ${scrollWidth} px wide`] : [];
        }),
      ));

    it("is readable without JavaScript, and has none but for search and sorting", () =>
      onEach(oneOfEachKind(), { javaScriptEnabled: false }, async (page) => {
        const [title, text] = [await page.locator("h1").innerText(), await page.locator("main").innerText()];
        const faults = title && text.length > title.length + 20 ? [] : ["has no text"];
        const others = page.locator('script:not([type="application/ld+json"], [src$="/sort.js"], [src$="/search.js"])');
        return (await others.count()) > 0 ? [...faults, "has a script"] : faults;
      }));

    it("shows a term's meaning on a tap, without JavaScript", () =>
      watched(browser, site.base, { viewport: PHONE, hasTouch: true, javaScriptEnabled: false }, async (page) => {
        await page.goto(`${site.base}reports/001/`);
        await page.locator(".finding .term", { hasText: "skills" }).tap();
        const shown = await preview(page, ".finding .term:focus");
        assert.match(shown?.text ?? "", /Written instructions/);
        assert.ok(shown && shown.left >= 0 && shown.right <= PHONE.width && shown.bottom <= PHONE.height);
      }));

    it("unfolds a row that a link leads to, and shows it, without JavaScript", () =>
      watched(browser, site.base, { viewport: PHONE, javaScriptEnabled: false }, async (page) => {
        await page.goto(`${site.base}reports/001/`);
        await page.locator("#results tbody th a").last().click();
        const [row, title] = [await page.locator(":target").boundingBox(), await page.locator("details:has(> :target) > summary").boundingBox()];
        assert.ok(row && title && title.y >= 0 && row.y < PHONE.height / 2, JSON.stringify([row, title]));
      }));

    it("styles the page for a missing address at any depth", async () => {
      const page = await browser.newPage();
      const response = await page.goto(`${site.base}no/such/page/`);
      assert.equal(response?.status(), 404);
      assert.equal(await page.evaluate(() => getComputedStyle(document.body).margin), "0px");
      await page.locator(".brand").click();
      await page.waitForURL(site.base);
      await page.close();
    });
  });
}
