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

it("serve marks an error on the page as typed, and has a warning in its corner", { timeout: 90_000 }, async (test) => {
  const project = await scratch();
  for (const name of ["driftpress.toml", "receipts", "reports", "templates"]) {
    await cp(path.join(repository, name), path.join(project, name), { recursive: true });
  }
  const config = path.join(project, "driftpress.toml");
  await writeFile(config, `strict = false\n${await readFile(config, "utf8")}`);
  const server = spawn(driftpress, ["serve", "--root", project, "--port", "0"]);
  test.after(async () => {
    if (server.exitCode === null && server.kill("SIGINT")) await once(server, "exit");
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
    assert.match(await page.locator("main p:has(mark)").innerText(), /^A new line/);
    assert.match((await page.locator("main mark").allInnerTexts()).join(""), /^4/);
    await overlay.getByText("1 error, 1 on this page").click();
    assert.ok(((await overlay.boundingBox())?.height ?? 99) < 50, "the folded errors hide the page");

    await writeFile(essay, `${text}\nA new line: Report #001 has 2 improved.\n`);
    await overlay.waitFor({ state: "detached" });
    await page.locator("main").getByText("2 improved", { exact: true }).last().waitFor();

    const warnings = page.locator("#driftpress-warnings");
    await writeFile(essay, `${text}\nIt rose by 0.42.\n`);
    await page.locator("main").getByText("It rose by").waitFor();
    const folded = await warnings.boundingBox();
    assert.ok(folded && folded.height < 50, "the folded warnings hide the page");
    await warnings.getByText("1 warning, 1 on this page").click();
    await page.waitForFunction("sessionStorage.getItem('driftpress-warnings') === 'true'");

    await writeFile(essay, `${text}\nIt fell by 0.43.\n`);
    await page.locator("main").getByText("It fell by").waitFor();
    assert.match(await warnings.innerText(), /unchecked-figure[^]*0\.43/);
  });

  // These two make requests that fail, so the page is not watched.
  const page = await browser.newPage();
  await page.goto(`${base}writing/unwritten/`);
  await page.getByText("serve --drafts").waitFor();
  server.kill("SIGINT");
  await page.getByText("The preview has stopped").waitFor();
  assert.ok(!existsSync(path.join(project, "site")), "serve wrote site/");
});
