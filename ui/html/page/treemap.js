/* The treemap. Tiles are links, laid over the frame of their group. */
import {element, showTip} from "./dom.js";
import {counted} from "./format.js";
import {groupRows, totalOf} from "./items.js";
import {squarify} from "./squarify.js";

/** @typedef {import("./items.js").Group} Group */
/** @typedef {import("./squarify.js").Box} Box */
/**
 * @typedef {object} Look
 * @property {number[]} levels the dimensions, outermost first
 * @property {(group: Group) => number} weight
 * @property {(group: Group) => string} amount
 * @property {(group: Group, top: number) => string} fill a CSS background; `top` ranks its outermost group
 * @property {(path: Group[]) => string} link
 */

const SMALLEST_AREA = 150;
const HEADER_HEIGHT = 19;
const FRAME = 3;
const SMALLEST_FRAME = {
    width: 64,
    height: 52
};
const SMALLEST_LABEL = {
    width: 46,
    height: 17
};
const TWO_LINES = {
    width: 60,
    height: 36
};
const LETTER_WIDTH = 6.3;
const MOST_LEVELS = 3;

/** @type {(box: Box, least: {width: number, height: number}) => boolean} */
const holds = (box, least) => box.width >= least.width && box.height >= least.height;

/**
 * What tells a name from its neighbours, where the whole does not fit: the member of an archive, the file of a
 * path, or a function without its scope and parameters.
 * @type {(name: string, width: number) => string}
 */
function labelFor(name, width) {
    if (name.length * LETTER_WIDTH < width || name.startsWith("(")) return name;
    const member = /\.(?:a|lib|rlib)\((.*)\)$/.exec(name);
    let bare = member ? member[1] : name.replace(/\(anonymous namespace\)/g, "");
    for (let before = ""; !member && bare !== before;)
        [before, bare] = [bare, bare.replace(/<[^<>]*>|\([^()]*\)/g, "")];
    return bare.replace(/^.*(?:::|\/)(?=.)/, "") || name;
}

/**
 * Those too small to see become one, which comes last and has no dimension.
 * @type {(look: Look, rows: number[], level: number, box: Box) => Group[]}
 */
function visibleGroups(look, rows, level, box) {
    const groups = groupRows(rows, look.levels[level]).filter(look.weight);
    groups.sort((a, b) => look.weight(b) - look.weight(a));
    const least = SMALLEST_AREA * look.weight(totalOf(rows)) / (box.width * box.height);
    const small = groups.filter(group => look.weight(group) < least);
    if (small.length < 2) return groups;
    const rest = {...totalOf(small.flatMap(group => group.rows)), name: counted(small.length, "other")};
    return [...groups.slice(0, -small.length), rest];
}

/**
 * A frame around one tile of the same name, or of none, would say nothing.
 * @type {(look: Look, group: Group, level: number) => boolean}
 */
function hasParts(look, group, level) {
    return look.levels.slice(level + 1).some(dimension => {
        const parts = groupRows(group.rows, dimension);
        return parts.length > 1 || (parts[0].name !== group.name && !parts[0].name.startsWith("("));
    });
}

/** @type {(look: Look, path: Group[], box: Box, fill: string) => HTMLElement} without a fill it is a frame */
function drawTile(look, path, box, fill) {
    const group = path[path.length - 1];
    const amount = look.amount(group);
    const [left, top] = [Math.round(box.x), Math.round(box.y)];
    const [width, height] = [Math.round(box.x + box.width) - left, Math.round(box.y + box.height) - top];
    const tile =
        element("a", {
            class: fill ? `tile ${holds(box, TWO_LINES) ? "tall" : ""}` : `frame level-${path.length}`,
            href: look.link(path),
            style: `left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px; --fill: ${fill}`,
            tabindex: path.length > 1 ? -1 : undefined,
            "aria-label": `${group.name}, ${amount}`
        },
                holds(box, SMALLEST_LABEL) &&
                    element("div", {}, [element("b", {}, labelFor(group.name, width)), element("span", {}, amount)]));
    const trail = path.slice(0, -1).map(outer => outer.name).join(" \u203a ");
    tile.addEventListener("mousemove", event => showTip(event, group.name, trail ? `${amount} in ${trail}` : amount));
    return tile;
}

/** @type {(host: HTMLElement, look: Look, rows: number[], box: Box, above?: Group[], top?: number) => void} */
export function drawTreemap(host, look, rows, box, above = [], top = -1) {
    const level = above.length;
    const groups = visibleGroups(look, rows, level, box);
    squarify(groups.map(look.weight), box).forEach((place, rank) => {
        const path = [...above, groups[rank]];
        const outermost = level ? top : rank;
        const nests = level + 1 < MOST_LEVELS && groups[rank].dimension >= 0 && holds(place, SMALLEST_FRAME) &&
            hasParts(look, groups[rank], level);
        host.append(drawTile(look, path, place, nests ? "" : look.fill(groups[rank], outermost)));
        if (!nests) return;
        const inside = {
            x: place.x + FRAME,
            y: place.y + HEADER_HEIGHT,
            width: place.width - 2 * FRAME,
            height: place.height - HEADER_HEIGHT - FRAME
        };
        drawTreemap(host, look, groups[rank].rows, inside, path, outermost);
    });
}
