/* The loaded bytes, summed into pages of any size. */
import {sum} from "./format.js";
import {report} from "./report.js";

/** @typedef {import("./report.js").Stretch} Stretch */
/** @typedef {{bytes: number[], samples: number}} Page its bytes by shade */

export const space = report.space || {cell: 1, page: 1, shades: [], stretches: [], symbols: []};
export const HOT = space.shades.indexOf("hot");

const CELL_LENGTH = space.shades.length + 1;
const PAGE_SIZES = [16, 64, 256, 1 << 10, 1 << 12, 1 << 14, 1 << 16, 1 << 21];
const FEWEST_PAGES = 300;

/** @type {(stretch: Stretch, size: number) => number} how far into its first page it starts */
export const leadOf = (stretch, size) => Number(BigInt(stretch.address) % BigInt(size));

/** @type {(stretch: Stretch, size: number, index: number) => bigint} */
export const pageAddress = (stretch, size, index) =>
    BigInt(stretch.address) + BigInt(index * size - leadOf(stretch, size));

/**
 * The default is first: the machine's page or, for a small image, a size that leaves something to see.
 * @type {() => number[]}
 */
export function pageSizes() {
    const total = sum(space.stretches.map(stretch => stretch.size));
    const sizes = [...new Set([space.cell, ...PAGE_SIZES.filter(size => size > space.cell && size < total)])];
    const telling = sizes.filter(size => size <= space.page && total / size >= FEWEST_PAGES);
    const first = telling.length ? telling[telling.length - 1] : sizes[0];
    return [first, ...sizes.filter(size => size !== first)];
}

/** @type {(stretch: Stretch, size: number) => Page[]} */
export function pagesOf(stretch, size) {
    const lead = leadOf(stretch, size) - leadOf(stretch, space.cell);
    /** @type {Page[]} */
    const pages = [];
    for (let cell = 0; cell * CELL_LENGTH < stretch.cells.length; cell++) {
        const index = Math.floor((lead + cell * space.cell) / size);
        const page = pages[index] = pages[index] || {bytes: space.shades.map(() => 0), samples: 0};
        space.shades.forEach((_, shade) => page.bytes[shade] += stretch.cells[cell * CELL_LENGTH + shade]);
        page.samples += stretch.cells[cell * CELL_LENGTH + space.shades.length];
    }
    return pages;
}
