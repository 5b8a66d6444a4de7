// `driftpress serve`, as an author meets it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { it } from "node:test";
import { driftpress, launch, repository, scratch, watched } from "./harness.js";

/**
 * The address that the server announces.
 * @param {import("node:child_process").ChildProcessWithoutNullStreams} server
 * @returns {Promise<string>}
 */
function announced(server) {
  return new Promise((resolve, reject) => {
    let output = "";
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (chunk) => {
        output += String(chunk);
        const url = /http:\/\/127\.0\.0\.1:\d+\//.exec(output)?.[0];
        if (url) resolve(url);
      });
    }
    server.on("error", reject).on("exit", () => reject(new Error(`serve stopped: ${output}`)));
  });
}

it("serve lays a wrong figure over the page, and takes it away once mended", { timeout: 90_000 }, async (test) => {
  const project = await scratch();
  for (const name of ["driftpress.toml", "receipts", "reports", "templates"]) {
    await cp(path.join(repository, name), path.join(project, name), { recursive: true });
  }
  const server = spawn(driftpress, ["serve", "--root", project, "--port", "0"]);
  test.after(async () => {
    if (server.kill("SIGINT")) await once(server, "exit");
    await rm(project, { recursive: true, force: true });
  });
  const base = await announced(server);
  const browser = await launch();
  test.after(() => browser.close());

  const essay = path.join(project, "reports/essays/skills-age.md");
  const text = await readFile(essay, "utf8");
  await watched(browser, base, {}, async (page) => {
    await page.goto(`${base}writing/skills-age/`);
    const overlay = page.locator("#driftpress-errors");
    assert.equal(await overlay.count(), 0);

    await writeFile(essay, `${text}\nA new line: Report #001 has 4 improved.\n`);
    await overlay.waitFor();
    assert.match(await overlay.innerText(), /figure-mismatch[^]*skills-age\.md:\d+/);
    assert.equal(await page.locator("h1").innerText(), "Skills age");
    assert.doesNotMatch(await page.locator("main").innerText(), /A new line/);

    await writeFile(essay, `${text}\nA new line: Report #001 has 2 improved.\n`);
    await page.locator("main").getByText("A new line").waitFor();
    assert.equal(await overlay.count(), 0);
  });
  assert.ok(!existsSync(path.join(project, "site")), "serve wrote site/");
});
