import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { onPath } from "../../scripts/lib/chromium.js";
import { OFFLINE_URL, ROOT, watchPage } from "./support.js";

test("the offline file diagnoses in Firefox", async (t) => {
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX ?? onPath("firefox-esr") });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.evaluateOnNewDocument(watchPage);
  await page.goto(OFFLINE_URL);
  const picker = await page.waitForSelector("input[type=file]");
  const requests = [];
  page.on("request", (request) => /^(blob|data):/.test(request.url()) || requests.push(request.url()));

  await picker.uploadFile(...["culprit.txt", "culprit.json"].map((name) => join(ROOT, "static/examples", name)));
  const text = await (await page.waitForSelector(".verdict")).evaluate((verdict) => verdict.textContent);
  assert.match(text, /The culprit is module\.config\.aws_ssm_parameter\.config.*Move to aws 3\.72\.0/);
  assert.deepEqual([requests, await page.evaluate(() => globalThis.offences)], [[], []]);
});
