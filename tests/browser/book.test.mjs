// The book, opened from disk.
import assert from "node:assert/strict";
import { test } from "node:test";
import { BOOK, drag, findTarget, open, openFigure, pictureOf, settleAll, stateOf } from "./browser.mjs";

test("every chapter shows its figures and quotes their numbers, in both languages, on a phone and a desktop", async (context) => {
  for (const [language, width, colorScheme] of [
    ["en", 1280, "light"],
    ["zh", 1280, "dark"],
    ["en", 360, "dark"],
    ["zh", 360, "light"],
  ]) {
    const page = await open(context, BOOK, { viewport: { width, height: 720 }, colorScheme, locale: language });
    const demos = await page.evaluate(() => alphaglass.ready.then(() => alphaglass.demos));
    const chapters = [...new Set(demos.map((demo) => demo.chapter))];
    assert.equal(await page.locator(".cards a").count(), chapters.length);
    for (const chapter of ["", ...chapters]) {
      await page.goto(`${BOOK}#/${chapter}`);
      if (chapter) await page.locator(`.chapter [demo^="${chapter}/"]`).first().waitFor();
      await settleAll(page);
      const where = `${chapter} in ${language} at ${width}`;
      assert.equal(/\p{Script=Han}/u.test(await page.locator("h1").innerText()), language === "zh", where);
      assert.ok(
        await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
        `${where} scrolls sideways`,
      );
      for (const quote of await page.locator("[data-readout]").allTextContents()) assert.match(quote, /\d/, where);
      for (const figure of await page.locator("alphaglass-demo").all()) {
        assert.equal((await stateOf(figure)).error, null, where);
        assert.ok((await pictureOf(figure)).inked > 3000, where);
        if (width > 1000) assert.ok((await figure.boundingBox()).height <= 720, `${where} does not fit the screen`);
      }
    }
  }
});

test("a dragged point moves the fit, and the address then restores it", async (context) => {
  const { page, figure } = await openFigure(context, "regression/least-squares?seed=7");
  const before = await stateOf(figure);
  await drag(page, await findTarget(figure), [60, -70]);
  const dragged = await stateOf(figure);
  assert.notEqual(dragged.readouts.slope, before.readouts.slope);
  assert.equal(
    await page.locator('[data-readout="mse"]').innerText(),
    await figure.evaluate((element) => element.readoutTexts.mse),
  );
  await page.waitForURL((url) => url.hash.includes(dragged.link));
  const again = await openFigure(context, page.url().split("#/")[1]);
  assert.deepEqual(await stateOf(again.figure), dragged);
});

test("a link sets the language, the settings and the step", async (context) => {
  const { page, figure } = await openFigure(context, "regression/descent?rate=0.6&step=30&lang=zh");
  const { values, notices } = await stateOf(figure);
  assert.deepEqual([values.rate, values.step, await page.locator("html").getAttribute("lang")], [0.6, 30, "zh-CN"]);
  assert.match(notices[0], /发散/);
  assert.ok(Math.abs((await figure.boundingBox()).y) < 40);
});

test("a phrase in the prose sets its figure, each time it is clicked", async (context) => {
  const { page, figure } = await openFigure(context, "svm/margin");
  for (let time = 0; time < 2; time++) {
    await figure.evaluate((element) => element.set({ c: 5 }));
    await page.getByRole("link", { name: "C = 0.01" }).click();
    await page.waitForFunction((element) => element.link.includes("c=0.01"), await figure.elementHandle());
    assert.equal((await stateOf(figure)).values.c, 0.01);
  }
});

test("a garbled link names its fault and keeps the figure", async (context) => {
  const { page, figure } = await openFigure(context, "svm/margin?c=ten&lang=zh");
  const opening = await stateOf(figure);
  assert.match(opening.notices[0], /链接.*“c”不能取“ten”/);
  await figure.evaluate((element) => element.set({ c: 5 }));
  const before = await stateOf(figure);
  for (const query of ["edits=0:move", "dataset=penguins&target=99"]) {
    await page.goto(`${BOOK}#/svm/margin?${query}`);
    await figure
      .locator(".alerts p")
      .filter({ hasText: query.startsWith("edits") ? "0:move" : "target" })
      .waitFor();
    const after = await stateOf(figure);
    assert.deepEqual([after.readouts, after.values], [before.readouts, before.values]);
  }
  await page.goto(`${BOOK}#/svm/<b>nothing`);
  assert.match(await page.getByRole("alert").innerText(), /不存在.*nothing/);
});

test("changing language, theme or chapter keeps a figure's state", async (context) => {
  const { page, figure } = await openFigure(context, "svm/tube?epsilon=1");
  const [before, light] = [await stateOf(figure), await pictureOf(figure)];
  await page.getByRole("button", { name: "Dark" }).click();
  await stateOf(figure);
  assert.notEqual((await pictureOf(figure)).digest, light.digest);
  await page.getByRole("button", { name: "中文" }).click();
  await page.locator("nav").getByRole("link", { name: "线性回归" }).click();
  await page.locator("nav").getByRole("link", { name: "支持向量机" }).click();
  assert.deepEqual((await stateOf(figure)).readouts, before.readouts);
  await figure.getByText("管道半宽").waitFor();
});

test("search finds a passage, and a figure links to its method's code", async (context) => {
  const page = await open(context, BOOK);
  await page.getByRole("searchbox").fill("hinge LOSS");
  await page.locator(".result").first().click();
  assert.match(await page.locator(".found").innerText(), /hinge loss/);
  await page.getByRole("link", { name: "Read the method's code" }).first().click();
  assert.match(await page.locator(".source").innerText(), /pub struct Svc/);
});
