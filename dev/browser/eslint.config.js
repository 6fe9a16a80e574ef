// The ESLint rules for the pages' scripts, which are in each crate's assets/, and for these tests.

import js from "@eslint/js";
import globals from "globals";

/** The properties that parse a string as HTML, through which a name could inject markup. */
const MARKUP_SINKS = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["**/target/", "**/.venv/", "runs/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  // Only the tests and their tools run in Node.
  { ignores: ["**/assets/**"], languageOptions: { globals: globals.node } },
  // The tests need the browser's globals too, for the functions that they run in a page.
  {
    files: ["**/assets/**/*.js", "dev/browser/**/*.js"],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ["**/assets/**/*.js"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...MARKUP_SINKS.map((property) => ({
          property,
          message: "Use element() or textContent, so that text stays text.",
        })),
      ],
    },
  },
];
