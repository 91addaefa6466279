// The main job, in the offline file.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { downloaded, example, useChromium } from "./support.js";

const open = useChromium();

test("a pasted error and plan give the explanation, the cause and the versions on the first screen", async (t) => {
  const { page, errorBox, planBox, shows, diagnosis, button } = await open(t);
  await errorBox.fill(example("ecs.txt"));
  await planBox.fill(example("ecs.json"));
  await shows("module.web[0].aws_ecr_repository.app.repository_url");
  await shows("Terraform plans it a second time");
  for (const part of [/known bug in the aws provider, version 5\.59\.0/, /5\.63\.0 or later, or hold at 5\.58\.0/, /required_providers/]) {
    const box = await diagnosis.getByText(part).first().boundingBox();
    assert.ok(box.y + box.height <= 768, `${part} is below the first screen`);
  }
  const report = JSON.parse(await downloaded(page, button("Download JSON")));
  assert.deepEqual([report.schema, report.pins[0].fixed_in], [1, "5.60.0"]);
});

test("each example gives its answer", async (t) => {
  const { button, shows } = await open(t);
  for (const [title, ...answers] of [
    ["ECS container definitions", "Move to aws 5.63.0 or later, or hold at 5.58.0.", "dockerLabels"],
    ["tags_all on a VPC", "Move to aws 3.39.0 or later, or hold at 3.32.0.", "3.38.0"],
    ["tags_all on an SSM parameter", "Move to aws 3.39.0 or later, or hold at 3.37.0.", "the fix is 5.0.0: go to 5.23.0 or later"],
    ["Autoscaling tags", "No version of aws is known to help.", 'dynamic "tag"'],
    ["Lambda source hash", "No version of the aws provider helps", "Build the file once"],
    ["Docker build context", "2.25.0 or later, and follow the other steps: upgrading alone fixes nothing", 'resource "docker_image"'],
    ["Docker container image", "The culprit is module.metrics.docker_image.app", "is already destroyed"],
    ["Google dynamic backend", "Move to Terraform 1.0.3 or later.", "The bug is not in a provider"],
    ["A culprit two modules away", "The culprit is module.config.aws_ssm_parameter.config", "module.worker.var.revision"],
  ]) {
    await button(title).click();
    for (const answer of answers) await shows(answer);
    await button("Clear all").click();
  }
});

test("an assumed version can be typed", async (t) => {
  const { page, errorBox, shows } = await open(t);
  await errorBox.fill(example("ecs.txt").replace(/^\+ provider.*$/m, ""));
  await shows("so we assume that it has the bug");
  await page.getByLabel("Your aws provider version").pressSequentially("5.70.0", { delay: 30 });
  await shows("You are on 5.70.0, so this is not that bug.");
});

test("inputs show what they were taken for, a bad one costs nothing else, and each can be removed", async (t) => {
  const { page, errorBox, addFiles, shows, button, diagnosis } = await open(t);
  const lock = 'provider "registry.terraform.io/hashicorp/aws" {\r\n  version = "5.59.0"\r\n}\r\n';
  await errorBox.fill(example("ecs.txt"));
  await addFiles({ ".terraform.lock.hcl": Buffer.from(`\ufeff${lock}`, "utf16le"), tfplan: "PK\x03\x04" });
  await page.getByText("lock file: aws 5.59.0").waitFor();
  await shows("is damaged or cut off");
  await shows("Move to aws 5.63.0");
  await button("Remove tfplan").click();
  await diagnosis.getByText("is damaged or cut off").waitFor({ state: "detached" });
  await button("Remove Error output").click();
  assert.equal(await errorBox.inputValue(), "");
});

test("a folder can be picked, and files dropped", async (t) => {
  const { page, shows } = await open(t);
  const folder = mkdtempSync(join(tmpdir(), "stack-"));
  t.after(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "edge"));
  writeFileSync(join(folder, "main.tf"), 'module "edge" {\n  source = "./edge"\n}\n');
  writeFileSync(join(folder, "edge/main.tf"), example("google-backend.tf"));
  writeFileSync(join(folder, "terraform.tfstate"), "never read");
  await page.getByLabel("Add a folder").setInputFiles(folder);
  await page.getByText("configuration: 2 files").waitFor();
  await page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "apply.txt"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, example("google-backend.txt"));
  await shows("module.edge.google_compute_backend_service.edge failed");
});

test("evidence opens the reader's lines, and snippets copy even when the clipboard is denied", async (t) => {
  const prepare = () => (navigator.clipboard.writeText = () => Promise.reject(new Error("denied")));
  const { page, button, shows, diagnosis, planBox } = await open(t, { prepare });
  await button("Docker container image").click();
  await diagnosis.getByText("It ended with another").click();
  await shows("Error output, line 7");
  await shows("Modifications complete after 4s");

  await button("Copy command").nth(1).click();
  await button("Copied command").waitFor();
  await planBox.press("Control+v");
  assert.equal(await planBox.inputValue(), "terraform init");

  await page.evaluate(() => (document.execCommand = () => false));
  await button("Copy HCL").first().click();
  await button("Selected: press Ctrl+C HCL").waitFor();
  assert.match(await page.evaluate(() => String(getSelection())), /^version = /);
});

test("the catalogue answers a question, and its links are stable", async (t) => {
  const { page, button, errorBox } = await open(t);
  await button("ECS container definitions").click();
  await page.getByRole("link", { name: "This entry in the catalogue" }).click();
  await page.getByText("Showing 1 of 1.").waitFor();
  assert.match(page.url(), /#catalogue\/aws-ecs-task-definition-unknown-containers$/);
  await page.getByRole("searchbox").fill("is aws 5.59.0 safe for ECS?");
  await page.getByText("No: aws 5.59.0 has 2 regressions for what you ask about.").waitFor();
  await page.getByRole("link", { name: "Diagnose" }).click();
  assert.equal(await errorBox.inputValue(), example("ecs.txt"));
});
