// From a class list, as a spreadsheet saves it or someone pastes it, to names.
// Nothing is dropped unseen: a line that is taken for no name comes back with the reason.

import { parse } from "../vendor/csv-parse.js";
import { nameColumns } from "./headings.js";

// A comma comes last, since a name may have one in it.
const SEPARATORS = ["\t", ";", "|", "；", ",", "，", "、", "،"];
const LINE_ENDS = ["\r\n", "\n", "\r", "\u2028"];
const TITLE_LINES = 10;
const NUMBERING = /^(?:\d{1,3}[.)]\s*|\d{1,3}\s+|[-*•–]\s+)(?=\p{L})/u;
const TITLE = /[:：]|^(?:class|klasse|classe|clase|group|grade|year|form|total|summe|gesamt)(?!\p{L})/iu;

/** Its message says what is wrong, and what to do. */
export class UnreadableList extends Error {}

/** @typedef {{cells: string[], number: number, afterGap: boolean}} Row */
/** @typedef {{number: number, name: string, skipped: ?string}} Line */
/** @typedef {{rows: Row[], heading: ?Row, labels: string[], columns: number[]}} ClassList */

/**
 * `columns` are those that seem to make a name. `labels` has a heading, or an example, for every column.
 * @param {string} text
 * @returns {ClassList}
 */
export function readClassList(text) {
  requireText(text);
  let rows = split(text.replace(/^\ufeff/, ""));
  // "Ann, Bob, Cy" is three names.
  if (rows.length === 1 && filled(rows[0]).length > 2 && !nameColumns(rows[0].cells).length) {
    rows = filled(rows[0]).map((cell, index) => ({ cells: [cell], number: index + 1, afterGap: false }));
  }
  const heading = headingOf(rows);
  const widest = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  const example = (column) =>
    (heading ?? rows.find((row) => filled(row).length > 1) ?? rows[0]).cells[column];
  const labels = Array.from({ length: widest }, (_, column) => example(column) ?? "");
  // One heading over several columns, such as "Pupils", says nothing of which they are.
  const body = rows.filter((row) => row.number > (heading?.number ?? 0));
  const columns =
    heading && filled(heading).length > 1 ? nameColumns(heading.cells) : likelyColumns(body, widest);
  return { rows, heading, labels, columns };
}

/**
 * @param {ClassList} list
 * @param {number[]} [columns]
 * @returns {Line[]}
 */
export function linesOf({ rows, heading, columns: likely }, columns = likely) {
  const nameIn = ({ cells }) =>
    columns
      .map((column) => cells[column] ?? "")
      .join(" ")
      .trim();
  const body = rows.filter((row) => row.number > (heading?.number ?? 0));
  const digitsAreRare = body.filter((row) => /\d/.test(nameIn(row))).length * 2 <= body.length;
  const mostAreWide = body.filter((row) => filled(row).length > 1).length * 2 > body.length;

  function whySkipped(row, index) {
    if (row === heading || (heading && String(row.cells) === String(heading.cells))) return "a heading";
    if (heading && row.number < heading.number) return "above the headings";
    if (!/\p{L}/u.test(nameIn(row))) return "no name";
    if (/^[#`]/.test(filled(row)[0]) || TITLE.test(nameIn(row))) return "a title or a note";
    const [atTop, atFoot] = [!heading && index === 0, row === rows.at(-1)];
    const apart = atTop ? rows[1]?.afterGap && !rows[2]?.afterGap : atFoot && row.afterGap;
    const numbered = digitsAreRare && /\d/.test(nameIn(row));
    const alone = mostAreWide && filled(row).length === 1;
    const odd = atTop ? numbered || (apart && rows.length > 2) : numbered && (apart || alone);
    return odd ? "a title or a note" : null;
  }

  return rows.map((row, index) => ({
    number: row.number,
    name: nameIn(row) || filled(row).join(" "),
    skipped: whySkipped(row, index),
  }));
}

function requireText(text) {
  if (/^(?:PK\x03\x04|%PDF|\{\\rtf|\ufffd{2}\x11)/.test(text)) {
    throw new UnreadableList(
      "This is a workbook or a document, and not a list. Save it as CSV, or copy its names and paste them.",
    );
  }
  if (/[\0\ufffd]/.test(text)) {
    throw new UnreadableList(
      "This list is not in UTF-8, so some letters cannot be read. Save it as “CSV UTF-8”, or copy its names and paste them.",
    );
  }
}

/** By the separator that splits most of its lines, or that Excel's own first line names. */
function split(text) {
  const [declaration, declared] = text.match(/^"?sep=(.)"?(?=[\r\n])/i) ?? [""];
  // Under a lone heading, as in "Name" and then "Muster, Zoë", a comma is part of the name.
  const lone = headingOf(rowsOf(text, ",") ?? [])?.cells.length === 1;
  const readings = (declared ? [declared] : SEPARATORS)
    .filter((separator) => !lone || separator !== ",")
    .filter((separator, index) => index === 0 || text.includes(separator))
    .map((separator) => rowsOf(text.slice(declaration.length), separator));
  const width = (rows) => rows?.filter(({ cells }) => cells.length > 1).length ?? -1;
  const isTable = (rows) => rows && width(rows) * 2 >= rows.length;
  const headed = (rows) => rows && headingOf(rows)?.cells.length > 1;
  const rows = readings.find(headed) ?? readings.find(isTable) ?? readings[0];
  if (!rows)
    throw new UnreadableList('A quotation mark (") is opened and never closed. Remove it, or close it.');
  return rows;
}

/** @returns {?Row[]} Without the empty ones. Null if it cannot be split by this separator. */
function rowsOf(text, delimiter) {
  const lenient = { relax_column_count: true, relax_quotes: true, ltrim: true };
  let records;
  try {
    records = parse(text, { delimiter, record_delimiter: LINE_ENDS, ...lenient });
  } catch (error) {
    if (error.code?.includes("QUOTE")) return null;
    throw error;
  }
  const tidy = (cell) => cell.replaceAll(/\s+/g, " ").trim().replace(NUMBERING, "");
  const rows = records.map((cells, index) => ({ cells: cells.map(tidy), number: index + 1 }));
  return rows
    .map((row, index) => ({ ...row, afterGap: index > 0 && !filled(rows[index - 1]).length }))
    .filter((row) => filled(row).length);
}

const filled = ({ cells }) => cells.filter(Boolean);

/** A title such as "Pupils" may stand above the true headings, which name more columns. */
function headingOf(rows) {
  const headings = rows
    .slice(0, TITLE_LINES)
    .filter(({ cells, afterGap }, index) => nameColumns(cells, index === 0 || afterGap).length);
  return headings.find((row) => filled(row).length > 1) ?? headings[0] ?? null;
}

/** With no headings: the first two that hold words, and not numbers, dates, addresses or the same few values. */
function likelyColumns(rows, widest) {
  const all = Array.from({ length: widest }, (_, column) => column);
  const valuesOf = (column) => rows.map(({ cells }) => cells[column]).filter(Boolean);
  const isWord = (value) =>
    /\p{L}/u.test(value) && !/[\d@]|^(?:[a-z]|yes|no|true|false|(?:fe)?male)$/i.test(value);
  const holdsNames = (column) => {
    const words = valuesOf(column).filter(isWord);
    return words.length * 2 >= rows.length && new Set(words).size * 3 >= words.length;
  };
  const likely = all.filter(holdsNames).slice(0, 2);
  return likely.length
    ? likely
    : [all.find((column) => valuesOf(column).some((value) => /\p{L}{2}/u.test(value))) ?? 0];
}
