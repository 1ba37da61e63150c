// Drives the explorer's page in headless Chromium, against the battle example.
//
// TESSERA_BATTLE names the program, and CHROMIUM a browser that is not `chromium` on the path.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const program =
  process.env.TESSERA_BATTLE ??
  fileURLToPath(new URL("../../build/explore/examples/battle/battle", import.meta.url));

const browser = await chromium.launch({
  executablePath:
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

/** Starts a battle, which ends with the test. @param {import("node:test").TestContext} t @param {string[]} flags */
async function startGame(t, flags) {
  const child = spawn(program, flags, { stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => child.kill());
  const [line] = await Promise.race([
    once(createInterface(child.stdout), "line"),
    once(child, "exit"),
  ]);
  return { child, url: new URL(line) };
}

/** Opens the page of a new battle. A script error or a request to another server fails the test.
 * @param {import("node:test").TestContext} t @param {string} place @param {string[]} flags */
async function open(t, place, flags = ["--squad-size", "2"]) {
  const { child, url } = await startGame(t, flags);
  const page = await browser.newPage({ viewport: { width: 1400, height: 800 } });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "request",
    (sent) => new URL(sent.url()).origin === url.origin || faults.push(sent.url()),
  );
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(`${url}#${place}`);
  /** @param {string} selector @param {string | RegExp} hasText */
  const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  /** @param {string} label @param {string} text */
  const enter = async (label, text) => {
    await page.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press("Enter");
  };
  /** @param {string} name */
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  await see(".state", "running");
  return { page, child, url, see, enter, press };
}

test("an entity is found by keyboard, edited and exported, and its text stays text", async (t) => {
  const { page, see, enter, press } = await open(t, "search=red");
  await see(".row", "red");
  await page.getByRole("tree").press("ArrowDown");
  const markup = '<img src=x onerror="throw 1">';
  await enter("team motto", markup);
  await page.getByLabel("team colour").selectOption("blue");
  await enter("Name", markup);
  await page.getByLabel("Search").fill("");
  await see(".row", markup);
  await page.getByRole("tree").press("ArrowRight");
  await see(".row", "left wing");
  await page.reload();
  await see(".row", "left wing");
  assert.equal(await page.getByLabel("team motto").inputValue(), markup);
  assert.equal(await page.locator("img").count(), 0);

  await press("New child");
  await see("aside a", markup);
  await page.getByLabel("Add a component").selectOption("legs");
  await enter("legs speed", "fast");
  await see(".toast", "does not fit");
  await enter("legs speed", "2.5");
  await see(".writer", "the explorer");
  const [file] = await Promise.all([page.waitForEvent("download"), press("Export")]);
  assert.deepEqual(JSON.parse(readFileSync(await file.path(), "utf8")).entities[0].components, {
    legs: { speed: 2.5 },
  });

  await enter("Parent", "blue/centre");
  await see("aside a", "centre");
  await page.getByLabel("Enable legs").click();
  await see(".component.off", "legs");
  await press("Remove legs");
  await page.getByLabel("legs speed").waitFor({ state: "detached" });
  page.once("dialog", (dialog) => dialog.accept());
  await press("Destroy");
  await see("aside", "not a living entity");
});

test("a query is completed, paged, and has its mistake marked", async (t) => {
  const { page, see, press } = await open(t, "view=query");
  const box = page.getByRole("combobox", { name: "Query" });
  await box.pressSequentially("squ");
  await box.press("Enter");
  await see(".pager", "1–100 of 1,000");
  await press("Next page");
  await see(".pager", "101–200 of 1,000");
  await box.fill("squad, helth");
  await see("mark", /^helth$/);
  await box.fill("velocity, attacks -> health");
  await see("td", "points:");
  await page.locator("td a").first().click();
  await see(".writer", /march|steer|strike/);
});

test("the frame, memory and computeds are shown, and the game is paused, stepped and rewound", async (t) => {
  const { page, see, press } = await open(t, "view=frame");
  await see(".arrow", "velocity");
  await page.locator(".lane [title^=steer]").first().waitFor({ state: "attached" });
  await page.getByLabel("strike").click();
  await see(".box.off", "strike");
  await page.keyboard.press("4");
  await see("td", "weapon");
  await page.keyboard.press("5");
  await see(".box.dirty", "summary");

  await page.keyboard.press("6");
  await press("Pause to go back");
  await see(".state", "paused");
  const frame = Number(
    /frame ([\d,]+)/.exec(await page.locator(".facts").innerText())?.[1].replaceAll(",", ""),
  );
  await press("Step");
  await see(".facts", `frame ${(frame + 1).toLocaleString("en")}`);
  await see(".chip", "position");
  await page.getByLabel("Show").press("ArrowLeft");
  await see(".state", "rewound");
  await press("Resume");
  await see(".state", "running");
});

test("the page says that the game has gone, and finds it again", async (t) => {
  const { child, url, see, page } = await open(t, "");
  child.kill();
  await see(".banner", "The game has gone");
  await startGame(t, [
    "--squad-size",
    "2",
    "--read-only",
    "--port",
    url.port,
    "--token",
    `${url.searchParams.get("token")}`,
  ]);
  await see(".facts", "read-only");
  assert.equal(await page.locator(".banner").count(), 0);
  assert.ok(await page.getByRole("button", { name: "Pause" }).isDisabled());
});

test("a million rows scroll to their end, with a screenful in the document", async (t) => {
  const { page, see } = await open(t, "");
  const total = 1_000_000;
  await page.route("**/api/tree", (route) => {
    const { offset, limit } = route.request().postDataJSON();
    const rows = Array.from({ length: Math.min(limit, total - offset) }, (_, at) => ({
      id: `${offset + at}v1`,
      name: "",
      depth: 0,
      children: 0,
      enabled: true,
      components: "",
    }));
    return route.fulfill({ json: { total, rows } });
  });
  await see(".bar", "1,000,000 rows");
  await page.getByRole("tree").evaluate((tree) => tree.scrollTo(0, tree.scrollHeight));
  await see(".row", "999999v1");
  const last = await page.locator(".row").last().boundingBox();
  assert.ok(last && Math.abs(last.y + last.height - 800) < 4, JSON.stringify(last));
  assert.ok((await page.locator(".row").count()) < 200);
});
