/* The top of the first tab: the main figures, how full each region is, and the gravest findings. */
import {element} from "./dom.js";
import {changeClass, formatChange, formatShare, formatSize} from "./format.js";
import {report, words} from "./report.js";
import {drawSheet} from "./sheet.js";

const NEARLY_FULL = 0.9;

/** @type {(region: import("./report.js").Region) => HTMLElement} */
function drawRegion({name, origin, length, used, old = used}) {
    /** @type {(bytes: number) => string} */
    const width = bytes => `width: ${Math.min(100, 100 * bytes / (length || 1))}%`;
    const room = used > length ? `${formatSize(used - length)} too much` : `${formatSize(length - used)} free`;
    const meter = {role: "meter", "aria-label": words(name), "aria-valuemax": length, "aria-valuenow": used};
    return element("div", {class: `region ${used > length * NEARLY_FULL ? "full" : ""}`}, [
        element("div", {},
                [
                    element("strong", {}, words(name)), element("span", {class: "faint"}, origin),
                    element("b", {}, length ? formatShare(used, length) : "")
                ]),
        element("div", {class: "meter", ...meter},
                [
                    element("i", {style: width(Math.min(used, old))}),
                    element("i", {class: changeClass(used - old), style: width(Math.abs(used - old))})
                ]),
        element("div", {class: "faint"},
                [
                    `${formatSize(used)} of ${formatSize(length)}, ${room}`,
                    used !== old && element("b", {class: changeClass(used - old)}, formatChange(used - old))
                ])
    ]);
}

/** @type {() => HTMLElement[]} */
export function drawOverview() {
    const figures = report.figures.map(({label, value, note}) => element("div", {class: "figure"}, [
                                           element("span", {}, label), element("strong", {}, words(value)),
                                           element("span", {class: "faint"}, words(note))
                                       ]));
    const headlines = report.headlines && report.headlines.length ?
        [
            drawSheet(report.headlines),
            element("a", {href: "#tab=findings"}, report.compares ? "All changes" : "Causes and fixes")
        ] :
        [];
    return [
        element("section", {class: "card headlines", "aria-label": "Findings"}, headlines),
        element("section", {class: "card figures", "aria-label": "Figures"}, figures),
        element("section", {class: "card regions", "aria-label": "Regions"}, (report.regions || []).map(drawRegion))
    ].filter(section => section.firstChild);
}
