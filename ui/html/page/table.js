/* A table that sorts by any column, and shows a long list in parts. */
import {element} from "./dom.js";
import {formatCount} from "./format.js";
import {linkTo, setting} from "./view.js";

/** @typedef {{text: string, style?: string, number?: number, node?: Node}} Cell */
/** @typedef {{title: string, numeric?: boolean}} Column */
/**
 * @typedef {object} Row
 * @property {Cell[]} cells
 * @property {import("./view.js").Changes} [leads] where the cell of the column `naming` links to
 * @property {boolean} [pinned] it stays at the end
 */

const ROWS_AT_FIRST = 25;
const ROWS_AT_A_TIME = 500;

/** @type {(a: Cell, b: Cell, numeric?: boolean) => number} */
function compareCells(a, b, numeric) {
    return numeric ? (a.number || 0) - (b.number || 0) : Number(a.text > b.text) - Number(a.text < b.text);
}

/** @type {(id: string, column: Column, index: number) => HTMLElement} */
function headerCell(id, column, index) {
    const [first, second] = column.numeric ? ["descending", "ascending"] : ["ascending", "descending"];
    const order = [first, second].find(way => setting("sort") === `${id}.${index}.${way}`);
    const href = linkTo({sort: `${id}.${index}.${order === first ? second : first}`});
    return element(
        "th", {scope: "col", class: column.numeric ? "number" : undefined, "aria-sort": order},
        id && column.title ? element("a", {href, "data-key": `sort=${id}.${index}`}, column.title) : column.title);
}

/** @type {(columns: Column[], row: Row, naming: number) => HTMLElement} */
function bodyRow(columns, row, naming) {
    const open = row.leads && typeof row.leads.open === "string" ? row.leads.open : undefined;
    return element("tr", {"data-open": open, class: row.pinned ? "pinned" : undefined}, row.cells.map((cell, index) => {
        const isLink = row.leads && index === naming;
        const content = isLink ? element("a", {href: linkTo(row.leads || {})}, cell.text) : cell.text;
        const kind = columns[index].numeric ? "number" : "text";
        return element("td", {class: `${kind} ${cell.style || ""}`}, [cell.node, element("div", {}, content)]);
    }));
}

/**
 * A table without an id keeps its order.
 * @type {(id: string, columns: Column[], rows: Row[], naming: number) => HTMLElement}
 */
export function drawTable(id, columns, rows, naming) {
    const listed = rows.filter(row => !row.pinned);
    const [sorted, index, order] = setting("sort").split(".");
    const by = Number(index);
    if (id && sorted === id && columns[by])
        listed.sort((a, b) =>
                        compareCells(a.cells[by], b.cells[by], columns[by].numeric) * (order === "ascending" ? 1 : -1));

    const body = element("tbody", {});
    const more = element("button", {type: "button", class: "more"});
    /** @type {(count: number) => void} */
    const extend = count => {
        body.append(...listed.splice(0, count).map(row => bodyRow(columns, row, naming)));
        more.textContent = `Show more (${formatCount(listed.length)} left)`;
        more.hidden = !listed.length;
    };
    more.addEventListener("click", () => extend(ROWS_AT_A_TIME));
    extend(listed.length > 2 * ROWS_AT_FIRST ? ROWS_AT_FIRST : listed.length);
    const head = element("thead", {}, element("tr", {}, columns.map((column, at) => headerCell(id, column, at))));
    const sums = element("tfoot", {}, rows.filter(row => row.pinned).map(row => bodyRow(columns, row, naming)));
    return element("div", {class: "table"}, [element("table", {}, [head, body, sums]), more]);
}
