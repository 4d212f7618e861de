/* Groups of the rollup as a table, and the details of one. */
import {element, factList} from "./dom.js";
import {changeClass, formatChange, formatCount, formatShare, formatSize} from "./format.js";
import {dimensionWords, groupRows, isRest, items, rowsFor, rowsNamed, totalOf} from "./items.js";
import {report} from "./report.js";
import {drawSheet} from "./sheet.js";
import {drawTable} from "./table.js";

/** @typedef {import("./items.js").Group} Group */
/** @typedef {import("./table.js").Column & {cell: (group: Group) => import("./table.js").Cell}} ItemColumn */

const PARTS_IN_DETAILS = 8;

/** @type {(title: string, amount: (group: Group) => number, format?: (n: number) => string) => ItemColumn} */
function amountColumn(title, amount, format = formatSize) {
    return {
        title,
        numeric: true,
        cell: group => ({text: amount(group) ? format(amount(group)) : "", number: amount(group)})
    };
}

/** @type {(group: Group) => import("./table.js").Cell} */
function changeCell({bytes, old}) {
    return {text: formatChange(bytes - old), number: bytes - old, style: changeClass(bytes - old)};
}

/** @type {(total: Group) => ItemColumn[]} */
function amountColumns(total) {
    if (report.compares)
        return [
            {title: "Change", numeric: true, cell: changeCell}, amountColumn("Old", group => group.old),
            amountColumn("New", group => group.bytes)
        ];
    /** @type {(group: Group) => import("./table.js").Cell} */
    const shareCell = ({bytes}) => ({
        text: formatShare(bytes, total.bytes),
        number: bytes,
        style: "share",
        node: element("i", {style: `--share: ${100 * bytes / total.bytes}%`})
    });
    return [
        amountColumn("Size", group => group.bytes), {title: "Share", numeric: true, cell: shareCell},
        ...total.hot ? [amountColumn("Hot", group => group.hot)] : [],
        ...total.unlikely ? [amountColumn("Unlikely", group => group.unlikely)] : [],
        ...total.samples ? [amountColumn("Samples", group => group.samples, formatCount)] : []
    ];
}

/** @type {(group: Group) => string} the setting `open` that shows its details */
export const detailsKey = group => `${dimensionWords[group.dimension]}:${group.name}`;

/** @type {(group: Group) => number} */
const importance = group => report.compares ? Math.abs(group.bytes - group.old) : group.bytes;

/**
 * Without a title, the groups are of several dimensions, and a column says which.
 * @type {(title: string, groups: Group[], total: Group, leads: (group: Group) => import("./view.js").Changes) => HTMLElement}
 */
export function drawGroups(title, groups, total, leads) {
    /** @type {ItemColumn[]} */
    const columns = [
        {title: title || "Name", cell: group => ({text: group.name, style: "name"})},
        ...title ?
            [] :
            [{title: "Kind", cell: (/** @type {Group} */ group) => ({text: dimensionWords[group.dimension] || ""})}],
        ...amountColumns(total)
    ];
    const rows =
        groups.sort((a, b) => importance(b) - importance(a))
            .map(group =>
                     ({cells: columns.map(column => column.cell(group)), leads: leads(group), pinned: isRest(group)}));
    return drawTable("items", columns, [...rows, {cells: columns.map(column => column.cell(total)), pinned: true}], 0);
}

/** @type {(rows: number[], word: string) => HTMLElement[]} */
function drawLargestParts(rows, word) {
    const parts = groupRows(rows, dimensionWords.indexOf(word)).filter(importance);
    const largest = parts.sort((a, b) => importance(b) - importance(a))
                        .slice(0, PARTS_IN_DETAILS)
                        .map(part => ({
                                 cells: [
                                     {text: part.name, style: "name"},
                                     report.compares ? changeCell(part) : {text: formatSize(part.bytes)}
                                 ],
                                 leads: {open: detailsKey(part)}
                             }));
    const title =
        `By ${word}${parts.length > largest.length ? `, ${largest.length} of ${formatCount(parts.length)}` : ""}`;
    return parts.length ? [drawTable("", [{title}, {title: "", numeric: true}], largest, 0)] : [];
}

/** @type {(open: string) => Node[]} */
export function itemDetails(open) {
    const word = open.split(":")[0];
    const dimension = dimensionWords.indexOf(word);
    const allRows = rowsFor([word]);
    const rows = dimension < 0 ? [] : rowsNamed(allRows, [dimension], name => name === open.slice(word.length + 1));
    if (!rows.length) return [];
    const [group] = groupRows(rows, dimension);
    const indexes = word === "symbol" && !isRest(group) ? new Set(rows.map(row => items.table[row + dimension])) : [];
    const explanation = [...indexes].flatMap(index => items.details[index]);
    const facts = amountColumns(totalOf(allRows)).map(column => /** @type {[string, string]} */ ([
                                                          column.title.toLowerCase(), column.cell(group).text
                                                      ]));
    const others = (word === "symbol" ? ["section"] : [
                       "section", "owner", "symbol"
                   ]).filter(other => other !== word && dimensionWords.includes(other));
    return [
        element("p", {class: "kicker"}, word), element("h2", {}, element("code", {}, group.name)), factList(facts),
        ...explanation.length ? [drawSheet(explanation)] : [], ...others.flatMap(other => drawLargestParts(rows, other))
    ];
}
