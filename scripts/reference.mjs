// npm run reference: remakes the values that the parity tests compare against.
import { join } from "node:path";
import { referencePython } from "./lib/python.mjs";
import { fail, ROOT, run } from "./lib/shell.mjs";

run(referencePython() ?? fail("This needs Python 3.11 or later."), [join(ROOT, "tests", "reference", "make.py")]);
