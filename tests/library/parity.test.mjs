// The shipped library against scikit-learn, statsmodels and SciPy. tests/reference/make.py makes the values.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fit, init, readTable } from "../../pkg/index.js";
import { assertClose, DATA, LONGLEY, readReference, toRows } from "../support.mjs";

await init();

for (const { model, params, data: name, tolerance, attributes, outputs } of ["models", "trees"].flatMap(
  readReference,
)) {
  const shown = JSON.stringify(params, (key, value) =>
    key === "sample_weight" ? "…" : value === Infinity ? "∞" : value,
  );
  test(`${model} ${shown} on ${name}`, () => {
    const { x, y, queries } = DATA[name];
    const fitted = fit(model, x, y, params);
    for (const [attribute, expected] of Object.entries(attributes))
      assertClose(
        toRows(attribute.split(".").reduce((fields, name) => fields[name], fitted.attributes)),
        expected,
        tolerance,
        attribute,
      );
    for (const [method, expected] of Object.entries(outputs))
      assertClose(toRows(fitted[method](queries)), expected, tolerance, method);
    assert.deepEqual(
      fitted.warnings.filter((warning) => !warning.includes("collinear")),
      [],
    );
  });
}

test("Longley agrees with NIST's certified values to nine digits, and more", () => {
  const [target, ...factors] = readTable(
    readFileSync(new URL("../../samples/longley.csv", import.meta.url)),
    "longley.csv",
  ).columns;
  const { attributes } = fit(
    "LinearRegression",
    target.values.map((_, row) => factors.map(({ values }) => values[row])),
    target.values,
  );
  [attributes.intercept_, ...attributes.coef_].forEach((value, index) => {
    assert.ok(Math.abs(value / LONGLEY[index] - 1) < 1e-10, `${value} against ${LONGLEY[index]}`);
  });
});

test("shuffled SGD scores as well as least squares on every seed", () => {
  const { x, y } = DATA.tall;
  const error = (model) => model.predict(x).reduce((sum, value, row) => sum + (value - y[row]) ** 2, 0);
  const least = error(fit("LinearRegression", x, y));
  const errors = [1, 2, 3, 4, 5].map((random_state) => error(fit("SGDRegressor", x, y, { random_state })));
  assert.ok(
    errors.every((value) => value < 1.02 * least),
    String(errors),
  );
  assert.equal(new Set(errors).size, errors.length);
});
