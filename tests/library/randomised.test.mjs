// Methods that draw random numbers cannot match another library's draws, but must score as well.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fit, init } from "../../pkg/index.js";
import { DATA, readReference } from "../support.mjs";

await init();

const SEEDS = 100;
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

function score(model, actual, predicted) {
  if (model.endsWith("Classifier")) return mean(actual.map((value, row) => Number(value === predicted[row])));
  const centre = mean(actual);
  return (
    1 -
    mean(actual.map((value, row) => (value - predicted[row]) ** 2)) / mean(actual.map((value) => (value - centre) ** 2))
  );
}

for (const { model, params, data, scores } of readReference("scores")) {
  test(`${model} ${JSON.stringify(params)} scores as well as its reference`, () => {
    const { x, y } = DATA[data];
    const half = Math.floor(y.length / 2);
    const fits = Array.from({ length: SEEDS }, (_, random_state) =>
      fit(model, x.slice(0, half), y.slice(0, half), { ...params, random_state }),
    );
    const ours = {
      held_out: fits.map((fitted) => score(model, y.slice(half), fitted.predict(x.slice(half)))),
      oob_score_: fits.map(({ attributes }) => attributes.oob_score_),
    };
    assert.ok(new Set(ours.held_out).size > 1, "the seed must matter");
    for (const [name, [expected, deviation]] of Object.entries(scores)) {
      // Three standard errors of the difference between two means, and a point for bins that are cut differently.
      const allowed = 3 * deviation * Math.sqrt(2 / SEEDS) + ("max_bin" in params ? 0.01 : 0);
      const shortfall = expected - mean(ours[name]);
      // An out-of-bag score is an estimate, so it must not be too high either.
      assert.ok(
        (name === "held_out" ? shortfall : Math.abs(shortfall)) <= allowed,
        `${name}: ${mean(ours[name])} against ${expected}`,
      );
    }
  });
}
