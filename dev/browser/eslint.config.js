import js from "@eslint/js";
import globals from "globals";

const MARKUP_SINKS = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["**/target/", "**/.venv/", "runs/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: ["**/assets/**"], languageOptions: { globals: globals.node } },
  { files: ["**/assets/**", "dev/browser/**"].map((folder) => `${folder}/*.js`), languageOptions: { globals: globals.browser } },
  {
    files: ["**/assets/**/*.js"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...MARKUP_SINKS.map((property) => ({ property, message: "Use element() or textContent, so that text stays text." })),
      ],
    },
  },
];
