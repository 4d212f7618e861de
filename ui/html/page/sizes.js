/* The Sizes tab: the treemap and its table, along the dimensions that the reader chooses. */
import {colouringsOf} from "./colours.js";
import {element, legend} from "./dom.js";
import {formatChange, formatSize} from "./format.js";
import {detailsKey, drawGroups, itemDetails} from "./item-list.js";
import {dimensionWords, groupRows, isAnyRegion, rowsFor, rowsNamed, totalOf} from "./items.js";
import {drawOverview} from "./overview.js";
import {report} from "./report.js";
import {drawTreemap} from "./treemap.js";
import {chosen, go, linkTo, setting, settings, switcher} from "./view.js";

/** @typedef {import("./items.js").Group} Group */

/** @type {() => string[]} */
function chosenWords() {
    const by = [...new Set(setting("by").split(","))].filter(word => dimensionWords.includes(word));
    const middle = ["owner", "source", "namespace"].filter(word => dimensionWords.includes(word)).slice(0, 1);
    return by.length ? by : ["section", ...middle, "symbol"].filter(word => dimensionWords.includes(word));
}

/** @type {(by: string[], level: number) => HTMLElement} the one after the last adds a level */
function levelMenu(by, level) {
    const none = element("option", {value: ""}, level < by.length ? "(remove)" : "+");
    const options = dimensionWords.filter(word => !by.slice(0, level).includes(word))
                        .map(word => element("option", {selected: word === by[level] ? "" : undefined}, word));
    const menu = element(
        "select",
        {"aria-label": `Level ${level + 1}`, "data-key": `level=${level}`, class: level < by.length ? "" : "add"},
        [by.length > 1 || level ? none : null, ...options]);
    menu.addEventListener("change", () => {
        const next = [...by.slice(0, level), menu.value, ...by.slice(level + 1)].filter(Boolean);
        go({by: [...new Set(next)].join(","), at: settings("at").slice(0, level)});
    });
    return menu;
}

/** @type {(path: string[], total: Group) => HTMLElement} */
function drawTrail(path, total) {
    const steps = ["All", ...path].map((name, depth) => element("a", {
                                           href: linkTo({at: path.slice(0, depth)}),
                                           "data-key": depth === path.length ? "here" : undefined,
                                           "aria-current": depth === path.length ? "true" : undefined
                                       },
                                                                name));
    const size = formatSize(total.bytes) + (report.compares ? `, ${formatChange(total.bytes - total.old)}` : "");
    return element("nav", {class: "trail", "aria-label": "Zoom"},
                   [...steps, element("span", {class: "faint"}, setting("q") ? `${size} found` : size)]);
}

/**
 * A group opens if there is a level beneath it, and otherwise shows its details.
 * @type {(levels: number[], path: string[], groups: Group[]) => import("./view.js").Changes}
 */
function stepInto(levels, path, groups) {
    const named = groups.filter(group => group.dimension >= 0);
    if (named.length === levels.length) return {open: detailsKey(named[named.length - 1])};
    return {at: [...path, ...named.map(group => group.name)], sort: null};
}

/** @type {(levels: number[], path: string[], rows: number[]) => HTMLElement} */
function drawList(levels, path, rows) {
    const query = setting("q").toLowerCase();
    if (query) {
        const matches = dimensionWords.flatMap((_, dimension) => groupRows(rows, dimension))
                            .filter(group => !isAnyRegion(group) && group.name.toLowerCase().includes(query));
        return drawGroups("", matches, totalOf(rows), group => ({open: detailsKey(group)}));
    }
    const title = dimensionWords[levels[0]].replace(/^./, first => first.toUpperCase());
    return drawGroups(title, groupRows(rows, levels[0]), totalOf(rows), group => stepInto(levels, path, [group]));
}

/** @type {(allRows: number[], levels: number[], path: string[]) => number[]} */
function rowsOnShow(allRows, levels, path) {
    const query = setting("q").toLowerCase();
    const found =
        query ? rowsNamed(allRows, [...dimensionWords.keys()], name => name.toLowerCase().includes(query)) : allRows;
    return path.reduce((rows, step, depth) => rowsNamed(rows, [levels[depth]], name => name === step), found);
}

/** @type {(host: HTMLElement) => void} */
function drawSizes(host) {
    const by = chosenWords();
    const path = settings("at").slice(0, by.length - 1);
    const dimensions = by.map(word => dimensionWords.indexOf(word));
    const levels = dimensions.slice(path.length);
    const allRows = rowsFor(by);
    const rows = rowsOnShow(allRows, dimensions, path);
    const whole = totalOf(allRows);
    const colourings = colouringsOf(whole);
    const colouring = colourings[chosen("colour", Object.keys(colourings))];
    const areas = report.compares && whole.grown + whole.shrunk ? ["change", "size"] : ["size"];
    const showsChange = chosen("area", areas) === "change";

    const menus = dimensionWords.slice(0, by.length + 1).map((_, level) => levelMenu(by, level));
    const picture = element("div", {class: "treemap", role: "group", "aria-label": "Treemap"});
    host.append(...drawOverview(), element("section", {class: "card"}, [
                    element("div", {class: "controls"},
                            [
                                element("div", {class: "control"}, [element("span", {}, "By"), ...menus]),
                                switcher("Colour", "colour", Object.keys(colourings)), switcher("Area", "area", areas),
                                legend(colouring.legend)
                            ]),
                    drawTrail(path, totalOf(rows)), picture, drawList(levels, path, rows)
                ]));
    drawTreemap(picture, {
        levels,
        weight: group => showsChange ? group.grown + group.shrunk : group.bytes + group.shrunk,
        amount: group => report.compares && group.bytes !== group.old ? formatChange(group.bytes - group.old) :
                                                                        formatSize(group.bytes),
        fill: colouring.fill,
        link: groups => linkTo(stepInto(levels, path, groups))
    },
                rows, {x: 0, y: 0, width: picture.clientWidth, height: picture.clientHeight});
    if (!picture.firstChild)
        picture.append(element(
            "p", {}, showsChange && rows.length ? "Nothing here changed in size." : "Nothing here has that name."));
}

/** @type {import("./view.js").Tab} */
export const sizesTab = {
    id: "sizes",
    title: "Sizes",
    draw: drawSizes,
    details: itemDetails
};
