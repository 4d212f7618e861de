/* Draws a sheet: what a command would print. */
import {element} from "./dom.js";
import {words} from "./report.js";
import {drawTable} from "./table.js";
import {isSearchedFor} from "./view.js";

/** @typedef {import("./report.js").Sheet} Sheet */

/** @type {(grid: import("./report.js").Grid, id: string) => HTMLElement} */
function drawGrid(grid, id) {
    const columns = grid.columns.map(column => ({title: words(column.title), numeric: column.numeric}));
    const isTree = grid.rows.some(row => row.depth);
    const rows = grid.rows.map(
        (row, index) => ({
            cells: row.cells.map(
                ([text, style, number], at) =>
                    ({text: words(text), style: `${words(style)} ${grid.columns[at].quotes ? "name" : ""}`, number})),
            leads: row.details && {open: `${id}.${index}`},
            pinned: !isTree && index >= grid.sortable
        }));
    const found = rows.filter(row => !id || row.cells.some(cell => isSearchedFor(cell.text)));
    return drawTable(isTree ? "" : id, columns, found, columns.findIndex(column => !column.numeric));
}

/** @type {(block: import("./report.js").Block) => HTMLElement[]} */
function drawBlock([kind, style, labelStyle, depth, label, name, text, aside]) {
    const look = {class: `${words(kind)} ${words(style)}`, style: `--depth: ${depth}`};
    const code = name > 0 && element("code", {}, words(name));
    const tail = [words(text), aside > 0 && element("span", {class: "aside"}, words(aside))];
    const tag = element("span", {class: `tag ${words(labelStyle)}`}, words(label));
    switch (words(kind)) {
        case "title":
            return [element("h2", look, [words(label), code, ...tail])];
        case "heading":
        case "listing":
            return [element("h3", look, [words(label), code, ...tail])];
        case "fact":
            return [element("dt", {}, words(label)), element("dd", look, [code, ...tail])];
        case "finding":
        case "note":
            return [element("p", look, [tag, element("span", {}, tail)])];
        default:
            return [element("div", look, [words(label), code, ...tail])];
    }
}

/**
 * Only the tables of a tab's own sheet can be sorted and searched.
 * @param {Sheet} sheet
 */
export function drawSheet(sheet, isTab = false) {
    /** @type {Record<string, "dl"|"pre"|undefined>} */
    const wrappers = {fact: "dl", code: "pre"};
    const host = element("div", {class: "sheet"});
    sheet.forEach((block, index) => {
        const wrapper = Array.isArray(block) && wrappers[words(block[0])];
        const last = host.lastElementChild;
        const parent = !wrapper                ? host :
            last && last.localName === wrapper ? last :
                                                 host.appendChild(element(wrapper, {}));
        parent.append(...Array.isArray(block) ? drawBlock(block) : [drawGrid(block, isTab ? String(index) : "")]);
    });
    return host;
}

/** @type {(tab: {id: string, title: string, sheet: Sheet}) => import("./view.js").Tab} */
export const sheetTab = ({id, title, sheet}) => ({
    id,
    title,
    draw: host => host.append(element("section", {class: "card"}, drawSheet(sheet, true))),
    details(open) {
        const [block, index] = open.split(".").map(Number);
        const grid = sheet[block];
        const row = grid && !Array.isArray(grid) ? grid.rows[index] : undefined;
        return row && row.details ? [drawSheet(row.details)] : [];
    }
});
