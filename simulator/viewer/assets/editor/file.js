// Converts a board to and from the TOML that `isnork` writes, and chooses a safe name for the file.

/** @import { SpeciesDraft } from "viewer/editor/board.js" */

// The first line of a board file announces the last line. `isnork` uses this pair of lines to
// detect a truncated file.
const FIRST_LINE_ENDING = ', down to the line "# end".';
const LAST_LINE = "# end";

/** The maximum length of a file's name, in characters. */
const MAX_NAME_LENGTH = 60;
/** Matches a character that a browser or a file system might change or refuse in a file's name. */
const UNSAFE_CHARACTER = /[^\p{L}\p{M}\p{N} _.,+()'=&-]/gu;

/**
 * Removes the surrounding spaces and the `.toml` extension from a file's name.
 * @param {string} name
 * @returns {string}
 */
export function withoutExtension(name) {
  return name.trim().replace(/\.toml$/i, "");
}

/**
 * Turns what the user typed into a file name that browsers and file systems accept unchanged. The
 * result has no folder and no extension.
 * @param {string} typed
 * @returns {string}
 */
export function safeName(typed) {
  const withoutFolder = withoutExtension(typed).split(/[/\\]/).at(-1) ?? "";
  const cleaned = withoutFolder.replace(/\s+/g, " ").replace(UNSAFE_CHARACTER, "_");
  const shortened = [...cleaned].slice(0, MAX_NAME_LENGTH).join("");
  const withoutOuterDots = shortened.replace(/^[. ]+|[. ]+$/g, "");
  return withoutOuterDots || "board";
}

/**
 * Returns the `[[species]]` table for one species.
 * @param {SpeciesDraft} draft
 * @returns {string}
 */
function speciesTable(draft) {
  const min = Number(draft.min);
  const max = Number(draft.max);
  const count = min === max ? String(max) : `[${min}, ${max}]`;
  const lines = [
    "[[species]]",
    // Every escape sequence that JSON writes means the same in TOML.
    `name = ${JSON.stringify(draft.name.trim())}`,
    `happiness = ${Number(draft.happiness)}`,
    `dangerous = ${draft.dangerous}`,
    `moves = ${draft.moves}`,
    `count = ${count}`,
  ];
  return lines.join("\n");
}

/**
 * Returns the text of a board file.
 * @param {SpeciesDraft[]} drafts species that have no errors
 * @returns {string}
 */
export function toToml(drafts) {
  const header = `# An iSnork board${FIRST_LINE_ENDING}\nformat_version = 1`;
  const paragraphs = [header, ...drafts.map(speciesTable), LAST_LINE];
  return `${paragraphs.join("\n\n")}\n`;
}

const BLANK_OR_COMMENT = /^(#|$)/;
const VERSION_LINE = /^format_version\s*=\s*1\s*(#|$)/;
const TABLE_HEADER = /^\[\[\s*species\s*\]\]\s*(#|$)/;
/** Matches a TOML string in double quotes whose escape sequences are also valid in JSON. */
const QUOTED_STRING = /"(?:[^"\\\p{Cc}]|\\["\\bfnrt]|\\u[\da-fA-F]{4})*"/u;

/**
 * Returns a pattern for a line `key = value`, which may end in a comment. The pattern's first
 * group captures the value.
 * @param {string} key
 * @param {RegExp} value
 * @returns {RegExp}
 */
function linePattern(key, value) {
  return new RegExp(`^${key}\\s*=\\s*(${value.source})\\s*(?:#.*)?$`, "u");
}

/**
 * The lines that a `[[species]]` table may contain. `read` turns the groups that `pattern` captures
 * into fields of the species.
 * @type {{pattern: RegExp, read: (...groups: string[]) => Partial<SpeciesDraft>}[]}
 */
const SPECIES_LINES = [
  {
    pattern: linePattern("name", QUOTED_STRING),
    read: (quoted) => ({ name: JSON.parse(quoted) }),
  },
  {
    pattern: linePattern("happiness", /\d+/),
    read: (happiness) => ({ happiness }),
  },
  {
    pattern: linePattern("dangerous", /true|false/),
    read: (flag) => ({ dangerous: flag === "true" }),
  },
  {
    pattern: linePattern("moves", /true|false/),
    read: (flag) => ({ moves: flag === "true" }),
  },
  {
    // A count is one number, or a range such as `[2, 5]`.
    pattern: linePattern("count", /\d+|\[\s*(\d+)\s*,\s*(\d+)\s*\]/),
    read: (count, min = count, max = count) => ({ min, max }),
  },
];

/**
 * Returns the fields that one line of a `[[species]]` table sets, or undefined if the line is not
 * recognised.
 * @param {string} line
 * @returns {Partial<SpeciesDraft> | undefined}
 */
function parseSpeciesLine(line) {
  for (const { pattern, read } of SPECIES_LINES) {
    const match = pattern.exec(line);
    if (match) {
      return read(...match.slice(1));
    }
  }
  return undefined;
}

/**
 * A `[[species]]` table that is being parsed.
 * @typedef {object} Table
 * @property {number} lineNumber the line of the table's header, counted from 1
 * @property {Partial<SpeciesDraft>} fields the fields that have been read so far
 */

/**
 * Converts a fully parsed table into a species.
 * @param {Table} table
 * @returns {SpeciesDraft}
 * @throws {Error} if a required field is missing
 */
function toSpecies({ lineNumber, fields }) {
  const { name, happiness, dangerous = false, moves = false, min, max } = fields;
  if (name === undefined || !happiness || !min || !max) {
    throw new Error(`the species on line ${lineNumber} lacks its name, happiness or count`);
  }
  return { name, happiness, dangerous, moves, min, max };
}

/**
 * Parses a board in the form that `toToml` writes, with any comments and spacing. This is not a
 * full TOML parser: a file that uses other TOML syntax has to be opened by `isnork`.
 * @param {string} text
 * @returns {SpeciesDraft[]}
 * @throws {Error} if the text cannot be parsed. The message names the line at fault.
 */
export function fromToml(text) {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  if (lines[0].endsWith(FIRST_LINE_ENDING) && !lines.includes(LAST_LINE)) {
    throw new Error(`it is cut off before its line "${LAST_LINE}"`);
  }

  /** @type {Table[]} */
  const tables = [];
  for (const [index, line] of lines.entries()) {
    const lineNumber = index + 1;
    const table = tables.at(-1);
    if (BLANK_OR_COMMENT.test(line) || (!table && VERSION_LINE.test(line))) {
      continue;
    }
    if (TABLE_HEADER.test(line)) {
      tables.push({ lineNumber, fields: {} });
      continue;
    }

    const newFields = parseSpeciesLine(line);
    if (!table || !newFields) {
      throw new Error(`line ${lineNumber} is not written as the editor saves it`);
    }
    if (Object.keys(newFields).some((key) => key in table.fields)) {
      throw new Error(`line ${lineNumber} repeats a key`);
    }
    Object.assign(table.fields, newFields);
  }

  if (tables.length === 0) {
    throw new Error("it has no species");
  }
  return tables.map(toSpecies);
}
