// What the tests share: the binary, a static file server and a watched browser.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { chromium } from "playwright-core";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

export const repository = path.resolve(import.meta.dirname, "../..");
export const driftpress = path.resolve(process.env.DRIFTPRESS || path.join(repository, "target/debug/driftpress"));

export function scratch() {
  return mkdtemp(path.join(tmpdir(), "driftpress-browser-"));
}

/**
 * The program that an environment variable names, or else the first of `names` that is on PATH.
 * @param {string} variable
 * @param {string[]} names
 */
export function findProgram(variable, names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const chosen = process.env[variable];
  const found = (chosen ? [chosen] : names).flatMap((name) => folders.map((folder) => path.resolve(folder, name))).find(existsSync);
  assert.ok(found, `${names[0]} was not found: put it on PATH, or name it in ${variable}`);
  return found;
}

export function launch() {
  const executablePath = findProgram("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
  const args = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic", "--disable-gpu"];
  return chromium.launch({ executablePath, args });
}

const TYPES = new Map([
  [".html", "text/html; charset=utf-8"],
  [".css", "text/css"],
  [".js", "text/javascript"],
  [".svg", "image/svg+xml"],
  [".json", "application/json"],
]);

/**
 * Serves a folder on loopback as a static host would, with 404.html for anything else.
 * @param {string} folder
 * @param {string} prefix "/" or "/sub/"
 */
export async function host(folder, prefix) {
  const server = createServer((request, response) => {
    const address = decodeURIComponent(new URL(request.url ?? "/", "http://127.0.0.1").pathname);
    const file = path.join(folder, address.slice(prefix.length), address.endsWith("/") ? "index.html" : "");
    const found = address.startsWith(prefix) && file.startsWith(folder + path.sep) && existsSync(file);
    const served = found ? file : path.join(folder, "404.html");
    const headers = { "Content-Type": TYPES.get(path.extname(served)) ?? "text/plain" };
    readFile(served).then(
      (body) => response.writeHead(found ? 200 : 404, headers).end(body),
      () => response.writeHead(500).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const bound = server.address();
  assert.ok(bound && typeof bound === "object");
  return { base: `http://127.0.0.1:${bound.port}${prefix}`, close: () => server.close().closeAllConnections() };
}

/**
 * Runs `visit` in a new window. Fails on a console error, a failed request, or a request for
 * anything outside `base`, which is never sent.
 * @param {Browser} browser
 * @param {string} base
 * @param {BrowserContextOptions} options
 * @param {(page: Page) => Promise<void>} visit
 */
export async function watched(browser, base, options, visit) {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(20_000);
  /** @type {string[]} */
  const faults = [];
  await context.route(
    (url) => !url.href.startsWith(base),
    (route) => {
      faults.push(`request outside the site: ${route.request().url()}`);
      return route.abort();
    },
  );
  context.on("console", (message) => {
    if (message.type() === "error") faults.push(`console: ${message.text()} (${message.location().url})`);
  });
  context.on("weberror", (error) => faults.push(`script: ${error.error().message}`));
  context.on("requestfailed", (request) => {
    // Leaving a page cancels whatever it was still fetching.
    if (request.failure()?.errorText !== "net::ERR_ABORTED") faults.push(`failed: ${request.url()}`);
  });
  context.on("response", (response) => {
    if (response.status() >= 400) faults.push(`${response.status()}: ${response.url()}`);
  });
  try {
    await visit(await context.newPage());
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}
