/* Sums the rows of the rollup along any of its dimensions. */
import {report, words} from "./report.js";

/**
 * @typedef {object} Group
 * @property {number} dimension
 * @property {number} index of its name
 * @property {string} name
 * @property {number[]} rows where each starts in the table
 * @property {number} bytes
 * @property {number} old
 * @property {number} samples
 * @property {number} hot
 * @property {number} unlikely
 * @property {number} grown
 * @property {number} shrunk
 */

export const items = report.items || {dimensions: [], table: [], details: []};
export const dimensionWords = items.dimensions.map(dimension => dimension.word);

const BYTES = items.dimensions.length;
const ROW_LENGTH = BYTES + 2;
const PREFIX = dimensionWords.indexOf("prefix");
const REGION = dimensionWords.indexOf("region");

const allRows = Array.from({length: items.table.length / ROW_LENGTH}, (_, row) => row * ROW_LENGTH);

/**
 * By region, .data counts in both FLASH and RAM. Other dimensions have rows of their own, in which it counts once.
 * @type {(by: string[]) => number[]}
 */
export function rowsFor(by) {
    if (REGION < 0) return allRows;
    return allRows.filter(row =>
                              (items.table[row + REGION] === items.dimensions[REGION].any) !== by.includes("region"));
}

/** @type {(dimension: number, index: number) => string} */
export const nameOf = (dimension, index) => words(items.dimensions[dimension].names[index]);

/** @type {(dimension: number, index: number, name: string) => Group} */
function emptyGroup(dimension, index, name) {
    return {dimension, index, name, rows: [], bytes: 0, old: 0, samples: 0, hot: 0, unlikely: 0, grown: 0, shrunk: 0};
}

/** @type {(group: Group, row: number) => Group} */
function addRow(group, row) {
    const bytes = items.table[row + BYTES];
    const old = report.compares ? items.table[row + BYTES + 1] : bytes;
    const shade = PREFIX >= 0 && items.dimensions[PREFIX].shades[items.table[row + PREFIX]];
    group.rows.push(row);
    group.bytes += bytes;
    group.old += old;
    group.samples += report.compares ? 0 : items.table[row + BYTES + 1];
    group.hot += shade === "hot" ? bytes : 0;
    group.unlikely += shade === "unlikely" ? bytes : 0;
    group.grown += Math.max(0, bytes - old);
    group.shrunk += Math.max(0, old - bytes);
    return group;
}

/** @type {(rows: number[]) => Group} */
export const totalOf = rows => rows.reduce(addRow, emptyGroup(-1, -1, "total"));

/**
 * Names that read the same are one, as the constructors that C++ mangles in two ways are.
 * @type {(rows: number[], dimension: number) => Group[]}
 */
export function groupRows(rows, dimension) {
    /** @type {Map<number, Group>} */
    const groups = new Map();
    const {names} = items.dimensions[dimension];
    for (const row of rows) {
        const index = items.table[row + dimension];
        const group = groups.get(names[index]) || emptyGroup(dimension, index, nameOf(dimension, index));
        groups.set(names[index], addRow(group, row));
    }
    return [...groups.values()];
}

/**
 * The rows that have a name, in one of these dimensions, which passes the test.
 * @type {(rows: number[], dimensions: number[], test: (name: string) => boolean) => number[]}
 */
export function rowsNamed(rows, dimensions, test) {
    const passes = dimensions.map(dimension => items.dimensions[dimension].names.map(name => test(words(name))));
    return rows.filter(row => dimensions.some((dimension, at) => passes[at][items.table[row + dimension]]));
}

/** @type {(group: Group) => boolean} */
export const isAnyRegion = group => group.index === items.dimensions[group.dimension].any;

/** @type {(group: Group) => boolean} whether it sums the names that the page has no room for */
export const isRest = group => group.index === items.dimensions[group.dimension].rest;
