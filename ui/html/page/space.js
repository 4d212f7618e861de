/* The Address space tab: a square for each page, filled in proportion to what its bytes are. */
import {element, factList, legend, showTip} from "./dom.js";
import {counted, formatCount, formatSize, sum} from "./format.js";
import {itemDetails} from "./item-list.js";
import {dimensionWords, nameOf} from "./items.js";
import {HOT, leadOf, pageAddress, pageSizes, pagesOf, space} from "./pages.js";
import {words} from "./report.js";
import {drawTable} from "./table.js";
import {chosen, go, linkTo, setting, switcher} from "./view.js";

/** @typedef {import("./pages.js").Page} Page */
/** @typedef {{size: number, pitch: number, mostSamples: number}} Scale */

const PICTURE_AREA = 420000;
const PITCHES = {
    least: 5,
    most: 24
};
const LEAST_HOT_SHARE = 0.3;

/** @type {(size: number) => string} */
const sizeWord = size => formatSize(size).replace(/\.0+/, "");

function chosenPageSize() {
    const sizes = pageSizes();
    return sizes[sizes.map(sizeWord).indexOf(chosen("page", sizes.map(sizeWord)))];
}

/** @type {(page: Page) => [string, string][]} */
function pageFacts(page) {
    const facts = space.shades.map((shade, at) => [shade, page.bytes[at] ? formatSize(page.bytes[at]) : ""]);
    facts.push(["samples", page.samples ? formatCount(page.samples) : ""]);
    return /** @type {[string, string][]} */ (facts.filter(([, amount]) => amount));
}

/**
 * A page that holds any hot byte must be in memory, so a few bytes show as much more than they are.
 * @type {(canvas: HTMLCanvasElement, pages: Page[], columns: number, scale: Scale) => void}
 */
function paintPages(canvas, pages, columns, {size, pitch, mostSamples}) {
    const theme = getComputedStyle(canvas);
    const [empty, ink, ...colours] = ["well", "ink", ...space.shades].map(name => theme.getPropertyValue(`--${name}`));
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const side = pitch - (pitch > 12 ? 2 : 1);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pages.forEach((page, index) => {
        const [x, y] = [index % columns * pitch, Math.floor(index / columns) * pitch];
        pen.fillStyle = empty;
        pen.fillRect(x, y, side, side);
        let filled = 0;
        page.bytes.forEach((bytes, shade) => {
            const share = Math.min(1 - filled, Math.max(bytes / size, bytes && shade === HOT ? LEAST_HOT_SHARE : 0));
            const [from, to] = [Math.ceil(side * filled), Math.ceil(side * (filled += share))];
            pen.fillStyle = colours[shade];
            pen.fillRect(x, y + side - to, side, to - from);
        });
        if (!page.samples) return;
        pen.fillStyle = ink;
        pen.beginPath();
        pen.arc(x + side / 2, y + side / 2, Math.max(1, side * 0.42 * (page.samples / mostSamples) ** 0.25), 0,
                2 * Math.PI);
        pen.fill();
    });
}

/** @type {(host: HTMLElement, row: number, pages: Page[], scale: Scale) => void} */
function drawPages(host, row, pages, scale) {
    const {size, pitch} = scale;
    const stretch = space.stretches[row];
    const columns = Math.max(1, Math.floor(host.clientWidth / pitch));
    const [width, height] = [Math.min(columns, pages.length) * pitch, Math.ceil(pages.length / columns) * pitch];
    const canvas = element("canvas", {
        width: width * devicePixelRatio,
        height: height * devicePixelRatio,
        style: `width: ${width}px; height: ${height}px`,
        tabindex: 0,
        role: "application",
        "data-key": `stretch=${row}`,
        "aria-label": `${words(stretch.name)}: ${counted(pages.length, "page")}. The arrow keys move among them.`
    });
    const cursor = element("i", {class: "cursor", style: `width: ${pitch}px; height: ${pitch}px`});
    host.append(canvas, cursor);
    paintPages(canvas, pages, columns, scale);

    const selected = () => setting("open").startsWith(`${row}.`) ? Number(setting("open").split(".")[1]) : -1;
    const moveCursor = () => {
        cursor.hidden = !pages[selected()];
        cursor.style.translate =
            `${selected() % columns * pitch - 1}px ${Math.floor(selected() / columns) * pitch - 1}px`;
    };
    moveCursor();
    host.addEventListener("opened", moveCursor);
    /** @type {(event: MouseEvent) => number} */
    const pointedAt = event => Math.floor(event.offsetY / pitch) * columns + Math.floor(event.offsetX / pitch);
    canvas.addEventListener("click", event => pages[pointedAt(event)] && go({open: `${row}.${pointedAt(event)}`}));
    canvas.addEventListener(
        "mousemove",
        event => pages[pointedAt(event)] &&
            showTip(event, `0x${pageAddress(stretch, size, pointedAt(event)).toString(16)}`,
                    pageFacts(pages[pointedAt(event)]).map(([what, amount]) => `${amount} ${what}`).join(", ")));
    canvas.addEventListener("keydown", event => {
        const step = {Enter: 0, ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns}[event.key];
        if (step === undefined || event.altKey) return;
        event.preventDefault();
        const next = selected() < 0 ? 0 : selected() + step;
        if (pages[next]) location.replace(linkTo({open: `${row}.${next}`}));
    });
}

/** @type {(stretch: import("./report.js").Stretch, pages: Page[], unit: string) => HTMLElement} */
function drawCaption(stretch, pages, unit) {
    const hot = pages.filter(page => page.bytes[HOT]).length;
    return element("div", {class: "caption"}, [
        element("code", {}, words(stretch.name)),
        element("span", {class: "faint"}, `${stretch.address} \u00b7 ${formatSize(stretch.size)}`),
        hot > 0 &&
            element("span", {class: "hot"},
                    `${formatSize(sum(pages.map(page => page.bytes[HOT])))} hot on ${counted(hot, unit)}`)
    ]);
}

/** @type {(host: HTMLElement) => void} */
function drawSpace(host) {
    const size = chosenPageSize();
    const unit = size < space.page ? "square" : "page";
    const stretches = space.stretches.map(stretch => pagesOf(stretch, size));
    const all = stretches.flat();
    const pitch = Math.min(PITCHES.most, Math.max(PITCHES.least, Math.floor(Math.sqrt(PICTURE_AREA / all.length))));
    const mostSamples = all.reduce((most, page) => Math.max(most, page.samples), 0);
    const shown = space.shades.filter((_, shade) => all.some(page => page.bytes[shade]));
    const keys = shown.map(shade => /** @type {[string, string]} */ ([shade, shade]));
    const pictures = stretches.map(() => element("div", {class: "pages", "data-follows": ""}));
    const sizes = pageSizes();
    host.append(element("section", {class: "card"}, [
        element("div", {class: "controls"},
                [
                    switcher("A square is", "page", sizes.map(sizeWord),
                             [...sizes].sort((a, b) => a - b).map(sizeWord)),
                    legend(mostSamples ? [...keys, ["dot", "samples"]] : keys)
                ]),
        ...stretches.map((pages, row) => element("div", {class: "stretch"},
                                                 [drawCaption(space.stretches[row], pages, unit), pictures[row]]))
    ]));
    stretches.forEach((pages, row) => drawPages(pictures[row], row, pages, {size, pitch, mostSamples}));
}

/** @type {(stretch: number, from: number, to: number) => import("./table.js").Row[]} */
function symbolsWithin(stretch, from, to) {
    const rows = [];
    for (let at = 0; at < space.symbols.length; at += 4) {
        const [index, holder, offset, size] = space.symbols.slice(at, at + 4);
        const bytes = Math.min(to, offset + size) - Math.max(from, offset);
        const name = nameOf(dimensionWords.indexOf("symbol"), index);
        if (holder === stretch && bytes > 0)
            rows.push({
                cells: [{text: name, style: "name"}, {text: formatSize(bytes), number: bytes}],
                leads: {open: `symbol:${name}`}
            });
    }
    return rows;
}

/** @type {(open: string) => Node[]} */
function pageDetails(open) {
    const [row, index] = open.split(".").map(Number);
    const stretch = space.stretches[row];
    const size = chosenPageSize();
    const page = stretch && pagesOf(stretch, size)[index];
    if (!page) return itemDetails(open);
    const start = index * size - leadOf(stretch, size);
    const rows = symbolsWithin(row, start, start + size);
    const unnamed = sum(page.bytes) - sum(rows.map(({cells}) => cells[1].number || 0));
    if (unnamed > 0)
        rows.push({cells: [{text: "without a name in this report"}, {text: formatSize(unnamed)}], pinned: true});
    return [
        element("p", {class: "kicker"}, `${sizeWord(size)} of ${words(stretch.name)}`),
        element("h2", {}, element("code", {}, `0x${pageAddress(stretch, size, index).toString(16)}`)),
        factList(pageFacts(page)), drawTable("", [{title: "Symbol"}, {title: "Here", numeric: true}], rows, 0)
    ];
}

/** @type {import("./view.js").Tab} */
export const spaceTab = {
    id: "space",
    title: "Address space",
    draw: drawSpace,
    details: pageDetails
};
