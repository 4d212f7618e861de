/* Lays out a treemap: rows of tiles along the shorter side, each closed once a further tile would make it less
 * square. */
import {sum} from "./format.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** @type {(first: number, last: number, area: number, side: number) => number} */
function worstAspect(first, last, area, side) {
    const square = (area / side) ** 2;
    return Math.max(first / square, square / first, last / square, square / last);
}

/** @type {(weights: number[], box: Box) => Box[]} the weights are positive, and but for the last they fall */
export function squarify(weights, box) {
    const scale = box.width * box.height / sum(weights);
    const areas = weights.map(weight => weight * scale);
    const free = {...box};
    /** @type {Box[]} */
    const boxes = [];
    while (boxes.length < areas.length) {
        const first = boxes.length;
        const isColumn = free.width >= free.height;
        const side = isColumn ? free.height : free.width;
        let end = first + 1;
        let area = areas[first];
        while (end < areas.length &&
               worstAspect(areas[first], areas[end], area + areas[end], side) <=
                   worstAspect(areas[first], areas[end - 1], area, side))
            area += areas[end++];
        const thickness = area / side;
        let along = 0;
        for (const length of areas.slice(first, end).map(part => part / thickness)) {
            boxes.push(isColumn ? {x: free.x, y: free.y + along, width: thickness, height: length} :
                                  {x: free.x + along, y: free.y, width: length, height: thickness});
            along += length;
        }
        free[isColumn ? "x" : "y"] += thickness;
        free[isColumn ? "width" : "height"] -= thickness;
    }
    return boxes;
}
