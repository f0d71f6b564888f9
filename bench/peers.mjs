// The other browser libraries. Each is handed its data in the form it likes, outside the timing.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/**
 * @typedef {(x: number[][], y: number[]) => (rows: number[][]) => number[]} Train
 * @typedef {{ name: string, load: () => Promise<Train> }} Peer
 */

/** @type {(type: string) => Peer} */
const libsvm = (type) => ({
  name: "libsvm-js",
  async load() {
    // Its loader would fetch its wasm from a file path, which Node's fetch refuses.
    const { fetch } = globalThis;
    Object.assign(globalThis, { fetch: undefined });
    const SVM = await require("libsvm-js/wasm");
    Object.assign(globalThis, { fetch });
    return (x, y) => {
      const svm = new SVM({
        type: SVM.SVM_TYPES[type],
        kernel: SVM.KERNEL_TYPES.RBF,
        gamma: 1 / (x[0]?.length ?? 1),
        cacheSize: 200,
        quiet: true,
      });
      svm.train(x, y);
      return (rows) => svm.predict(rows);
    };
  },
});

/** @type {Record<string, Peer>} */
export const PEERS = {
  LinearRegression: {
    name: "ml.js",
    async load() {
      const Regression = require("ml-regression-multivariate-linear");
      return (x, y) => {
        const model = new Regression(
          x,
          y.map((value) => [value]),
          { statistics: false },
        );
        return (rows) => model.predict(rows).flat();
      };
    },
  },
  SVC: libsvm("C_SVC"),
  SVR: libsvm("EPSILON_SVR"),
};
