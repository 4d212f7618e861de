/* The Trend tab: a chart for each series, all along the same builds. */
import {element, shape, showTip} from "./dom.js";
import {changeClass, formatChange, formatCount, formatSize} from "./format.js";
import {drawOverview} from "./overview.js";
import {report, words} from "./report.js";
import {drawSheet} from "./sheet.js";
import {go, isSearchedFor, linkTo, setting} from "./view.js";

/** @typedef {import("./report.js").Series} Series */

const trend = report.trend || {builds: [], series: [], details: []};
const CHART = {
    height: 120,
    top: 10,
    bottom: 10,
    left: 66,
    right: 10
};
const MOST_DOTS = 40;

/** @type {(series: Series) => (amount: number) => string} */
const formatOf = series => series.bytes ? formatSize : formatCount;

/** @type {(series: Series) => number[]} */
const knownValues = series => /** @type {number[]} */ (series.values.filter(value => value !== null));

const selectedBuild = () => /^\d+$/.test(setting("open")) ? Number(setting("open")) : -1;

/**
 * The axis spans the values, so that small steps show, and a limit only if they come near it.
 * @type {(series: Series) => [number, number]}
 */
function rangeOf(series) {
    const low = knownValues(series).reduce((a, b) => Math.min(a, b));
    const high = knownValues(series).reduce((a, b) => Math.max(a, b));
    const limit = series.limit !== undefined && series.limit - high <= 2 * (high - low) ? series.limit : high;
    return [Math.min(low, limit), Math.max(high, limit)];
}

/** @type {(series: Series, width: number, x: (build: number) => number) => SVGElement[]} */
function plot(series, width, x) {
    const [low, high] = rangeOf(series);
    const inner = CHART.height - CHART.top - CHART.bottom;
    /** @type {(value: number) => number} */
    const y = value => CHART.top + inner * (high > low ? (high - value) / (high - low) : 0.5);
    const format = low < high && formatOf(series)(low) === formatOf(series)(high) ? formatCount : formatOf(series);
    const axis = [...new Set([low, high])].flatMap(
        value => [shape("line", {
                      class: value === series.limit ? "limit" : "rule",
                      x1: CHART.left,
                      x2: width,
                      y1: y(value),
                      y2: y(value)
                  }),
                  shape("text", {x: CHART.left - 8, y: y(value) + 4}, [format(value)])]);
    const steps = series.values.map(
        (value, build) =>
            value === null ? "" : `${build && series.values[build - 1] !== null ? "L" : "M"}${x(build)},${y(value)}h0`);
    const dots = series.values.length > MOST_DOTS ?
        [] :
        series.values.flatMap((value, build) =>
                                  value === null ? [] : [shape("circle", {cx: x(build), cy: y(value), r: 2.5})]);
    return [...axis, shape("path", {d: steps.join("")}), ...dots];
}

/** @type {(host: HTMLElement, series: Series) => void} */
function drawChart(host, series) {
    const width = host.clientWidth;
    const last = trend.builds.length - 1;
    const spacing = (width - CHART.left - CHART.right) / Math.max(1, last);
    /** @type {(build: number) => number} */
    const x = build => CHART.left + build * spacing;
    const cursor = shape("line", {class: "cursor", y2: CHART.height});
    const label = `${words(series.name)} in each build. The arrow keys move among them.`;
    const chart = shape("svg", {
        width,
        height: CHART.height,
        tabindex: 0,
        role: "application",
        "aria-label": label,
        "data-key": `chart=${series.group}:${series.name}`
    },
                        [cursor, ...plot(series, width, x)]);
    host.append(chart);

    const moveCursor = () => cursor.style.translate = `${selectedBuild() < 0 ? -width : x(selectedBuild())}px`;
    moveCursor();
    host.addEventListener("opened", moveCursor);
    /** @type {(build: number) => number} */
    const clamp = build => Math.max(0, Math.min(last, build));
    /** @type {(event: MouseEvent) => number} */
    const pointedAt = event =>
        clamp(Math.round((event.clientX - chart.getBoundingClientRect().left - CHART.left) / spacing));
    chart.addEventListener("click", event => go({open: String(pointedAt(event))}));
    chart.addEventListener("mousemove", event => {
        const value = series.values[pointedAt(event)];
        showTip(event, words(trend.builds[pointedAt(event)]), value === null ? "not known" : formatOf(series)(value));
    });
    chart.addEventListener("keydown", event => {
        const step = {Enter: 0, ArrowLeft: -1, ArrowRight: 1}[event.key];
        if (step !== undefined && !event.altKey)
            location.replace(linkTo({open: String(selectedBuild() < 0 ? last : clamp(selectedBuild() + step))}));
    });
}

/** @type {(series: Series, picture: HTMLElement) => HTMLElement} */
function frameChart(series, picture) {
    const values = knownValues(series);
    const change = values[values.length - 1] - values[0];
    return element("figure", {}, [
        element(
            "figcaption", {},
            [
                element("code", {}, words(series.name)), element("b", {}, formatOf(series)(values[values.length - 1])),
                change !== 0 && element("span", {class: changeClass(change)}, formatChange(change, formatOf(series)))
            ]),
        picture,
        element("div", {class: "ends faint"},
                [0, trend.builds.length - 1].map(build => element("span", {}, words(trend.builds[build]))))
    ]);
}

/** @type {(host: HTMLElement) => void} */
function drawTrend(host) {
    const shown = trend.series.filter(series => knownValues(series).length && isSearchedFor(words(series.name)));
    const pictures = shown.map(() => element("div", {class: "chart", "data-follows": ""}));
    const groups = [...new Set(shown.map(series => series.group))];
    host.append(
        ...drawOverview(),
        ...groups.map(group => element("section", {class: "card"}, [
                          element("h2", {}, group),
                          element("div", {class: "charts"},
                                  shown.map((series, at) => series.group === group && frameChart(series, pictures[at])))
                      ])));
    shown.forEach((series, at) => drawChart(pictures[at], series));
}

/** @type {import("./view.js").Tab} */
export const trendTab = {
    id: "trend",
    title: "Trend",
    draw: drawTrend,
    details: () => trend.details[selectedBuild()] ? [drawSheet(trend.details[selectedBuild()])] : []
};
