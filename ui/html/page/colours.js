/* The ways to colour the treemap. All that carry a meaning run between orange and blue, which every kind of
 * colour vision tells apart. */
import {report} from "./report.js";

/** @typedef {import("./items.js").Group} Group */
/** @typedef {{fill: (group: Group, top: number) => string, legend: [string, string][]}} Colouring */

const HUES = [215, 35, 170, 285, 60, 330, 195, 100, 255, 15];
const FAINTEST_PERCENT = 22;

/** @type {(colour: string, strength: number) => string} any strength above 0 shows */
function tint(colour, strength) {
    const percent = strength && FAINTEST_PERCENT + (100 - FAINTEST_PERCENT) * Math.min(1, strength);
    return `color-mix(in oklab, var(--${colour}) ${percent.toFixed()}%, var(--plain))`;
}

/** @type {(low: string, lowShare: number, high: string, highShare: number) => string} */
function layers(low, lowShare, high, highShare) {
    const [from, to] = [lowShare ? `max(3px, ${100 * lowShare}%)` : "0%", `${100 - 100 * highShare}%`];
    return `linear-gradient(to top, var(--${low}) ${from}, var(--plain) 0 ${to}, var(--${high}) 0)`;
}

/** @type {(group: Group) => string} */
function changeFill(group) {
    const change = group.bytes - group.old;
    return tint(change > 0 ? "hot" : "unlikely", Math.sqrt(Math.abs(change) / Math.max(group.bytes, group.old)));
}

/**
 * Those that say something of these bytes, the most telling first.
 * @type {(total: Group) => Record<string, Colouring>}
 */
export function colouringsOf(total) {
    if (report.compares)
        return {change: {fill: changeFill, legend: [["hot", "grew"], ["plain", "same size"], ["unlikely", "shrank"]]}};
    /** @type {Record<string, Colouring>} */
    const colourings = {};
    if (total.hot || total.unlikely)
        colourings.hotness = {
            fill: group => layers("hot", group.hot / group.bytes, "unlikely", group.unlikely / group.bytes),
            legend: [["hot", "hot"], ["plain", "plain"], ["unlikely", "unlikely"]]
        };
    if (total.samples)
        colourings.samples = {
            fill: group => tint("hot", Math.log1p(group.samples / group.bytes / (total.samples / total.bytes)) / 5),
            legend: [["hot", "many samples a byte"], ["plain", "none"]]
        };
    /** @type {Colouring} */
    const group = {fill: (_, top) => `oklch(var(--group) ${HUES[top % HUES.length]})`, legend: []};
    /* The first is the default, and a few unlikely bytes would leave the picture blank. */
    const isTelling = total.hot || total.samples || total.unlikely > total.bytes / 50;
    return isTelling ? {...colourings, group} : {group, ...colourings};
}
