// A board's file: its name, and its text as `isnork` writes it.

/** @import { Draft } from "viewer/editor/board.js" */

// By these two lines `isnork` knows a copy that is cut off.
const PROMISE = ', down to the line "# end".';
const CLOSING = "# end";

const LONGEST_NAME = 60;

/**
 * @param {string} typed
 * @returns {string} a name, without its extension, that browsers and file systems leave as it is
 */
export function safeName(typed) {
  const stem = typed.trim().replace(/\.toml$/i, "").split(/[/\\]/).at(-1) ?? "";
  const plain = [...stem.replace(/\s+/g, " ").replace(/[^\p{L}\p{M}\p{N} _.,+()'=&-]/gu, "_")].slice(0, LONGEST_NAME).join("");
  return plain.replace(/^[. ]+|[. ]+$/g, "") || "board";
}

/**
 * @param {Draft[]} drafts without faults
 * @returns {string}
 */
export function toToml(drafts) {
  const tables = drafts.map(({ name, happiness, min, max, moves, dangerous }) => {
    const [fewest, most] = [Number(min), Number(max)];
    return [
      "[[species]]",
      // Every escape that JSON writes means the same in TOML.
      `name = ${JSON.stringify(name.trim())}`,
      `happiness = ${Number(happiness)}`,
      `dangerous = ${dangerous}`,
      `moves = ${moves}`,
      `count = ${fewest === most ? most : `[${fewest}, ${most}]`}`,
    ].join("\n");
  });
  return `${[`# An iSnork board${PROMISE}\nformat_version = 1`, ...tables, CLOSING].join("\n\n")}\n`;
}

/** The lines of a species, and what each says. @type {[string, RegExp, (...parts: string[]) => Partial<Draft>][]} */
const FIELDS = [
  ["name", /"(?:[^"\\\p{Cc}]|\\["\\bfnrt]|\\u[\da-fA-F]{4})*"/u, (quoted) => ({ name: JSON.parse(quoted) })],
  ["happiness", /\d+/, (happiness) => ({ happiness })],
  ["dangerous", /true|false/, (flag) => ({ dangerous: flag === "true" })],
  ["moves", /true|false/, (flag) => ({ moves: flag === "true" })],
  ["count", /\d+|\[\s*(\d+)\s*,\s*(\d+)\s*\]/, (count, min = count, max = count) => ({ min, max })],
];
const LINES = FIELDS.map(([key, value, read]) => ({ read, pattern: new RegExp(`^${key}\\s*=\\s*(${value.source})\\s*(?:#.*)?$`, "u") }));

/**
 * Reads what `toToml` writes, with any comments and spacing. Other spellings are left to `isnork`.
 * @param {string} text
 * @returns {Draft[]}
 * @throws {Error} that names the line
 */
export function fromToml(text) {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  if (lines[0].endsWith(PROMISE) && !lines.includes(CLOSING)) throw new Error(`it is cut off before its line "${CLOSING}"`);
  /** @type {{line: number, fields: Partial<Draft>}[]} */
  const tables = [];
  for (const [index, line] of lines.entries()) {
    const fields = tables.at(-1)?.fields;
    if (/^(#|$)/.test(line) || (!fields && /^format_version\s*=\s*1\s*(#|$)/.test(line))) continue;
    if (/^\[\[\s*species\s*\]\]\s*(#|$)/.test(line)) {
      tables.push({ line: index + 1, fields: {} });
      continue;
    }
    const [said] = LINES.flatMap(({ pattern, read }) => (pattern.test(line) ? read(...(pattern.exec(line) ?? []).slice(1)) : []));
    if (!fields || !said) throw new Error(`line ${index + 1} is not written as the editor saves it`);
    if (Object.keys(said).some((key) => key in fields)) throw new Error(`line ${index + 1} repeats a key`);
    Object.assign(fields, said);
  }
  if (tables.length === 0) throw new Error("it has no species");
  return tables.map(({ line, fields: { name, happiness, dangerous = false, moves = false, min, max } }) => {
    if (name === undefined || !happiness || !min || !max) throw new Error(`the species on line ${line} lacks its name, happiness or count`);
    return { name, happiness, dangerous, moves, min, max };
  });
}
