/* Draws the view that the fragment names, whenever that changes. */
import {byId, element, hideTip} from "./dom.js";
import {report, words} from "./report.js";
import {sheetTab} from "./sheet.js";
import {sizesTab} from "./sizes.js";
import {spaceTab} from "./space.js";
import {trendTab} from "./trend.js";
import {go, linkTo, setting, settings} from "./view.js";

const TYPING_MILLISECONDS = 150;

const tabs = [
    ...report.items ? [sizesTab] : [], ...report.trend ? [trendTab] : [], ...report.space ? [spaceTab] : [],
    ...report.tabs.map(sheetTab)
];
const search = /** @type {HTMLInputElement} */ (byId("search"));
const currentTab = () => tabs.find(tab => tab.id === setting("tab")) || tabs[0];

let drawnView = "";
let typing = 0;
/** @type {Element|null} */
let beforeDetails = null;

function drawHeader() {
    document.title = `${words(report.title)} \u2013 secmap`;
    byId("title").textContent = words(report.title);
    byId("subtitle").textContent = words(report.subtitle);
    if (report.verdict)
        byId("title").after(element("p", {id: "verdict", class: report.verdict.style}, words(report.verdict.text)));
}

/* Drawing replaces the element that had the focus, so its successor takes that over. */
function drawTab() {
    const focused = document.activeElement;
    const key = focused && focused.getAttribute("data-key");
    const main = byId("main");
    const scrolled = scrollY;
    byId("tabs").replaceChildren(...tabs.map(tab => element("a", {
                                                 href: linkTo({tab: tab.id, sort: null}),
                                                 "data-key": `tab=${tab.id}`,
                                                 "aria-current": tab === currentTab() ? "page" : undefined
                                             },
                                                            tab.title)));
    main.replaceChildren();
    currentTab().draw(main);
    scrollTo(0, scrolled);
    if (!focused || focused.isConnected) return;
    const keyed = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-key]")]);
    const heir = keyed.find(node => node.dataset.key === key) || keyed.find(node => node.dataset.key === "here");
    (heir || main).focus({preventScroll: true});
}

/** @type {(details: Node[]) => void} */
function drawDetails(details) {
    const panel = byId("details");
    const hadFocus = panel.contains(document.activeElement);
    const close = element("a", {href: linkTo({}), class: "close", "aria-label": "Close the details"}, "\u00d7");
    panel.replaceChildren(close, ...details);
    for (const row of document.querySelectorAll("[data-open]"))
        row.classList.toggle("open", row.getAttribute("data-open") === setting("open"));
    for (const picture of document.querySelectorAll("[data-follows]")) picture.dispatchEvent(new Event("opened"));
    if (details.length && (hadFocus || document.activeElement instanceof HTMLAnchorElement)) {
        beforeDetails = hadFocus ? beforeDetails : document.activeElement;
        panel.focus();
    } else if (!details.length && hadFocus && beforeDetails instanceof HTMLElement) {
        beforeDetails.focus({preventScroll: true});
    }
}

function draw() {
    hideTip();
    if (!typing) search.value = setting("q");
    const details = setting("open") ? currentTab().details(setting("open")) : [];
    byId("details").hidden = !details.length;
    const view = `${byId("main").clientWidth} ${linkTo({})}`;
    if (view !== drawnView) drawTab();
    drawnView = view;
    drawDetails(details);
}

/* A search is one step of the history, however many letters it has. */
function applySearch() {
    typing = 0;
    const changes = {q: search.value || null, at: null, ...currentTab() === spaceTab ? {tab: null} : {}};
    if (setting("q"))
        location.replace(linkTo(changes));
    else
        go(changes);
}

/** @type {(event: KeyboardEvent) => void} */
function handleKey(event) {
    if (event.target === search || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "/") {
        event.preventDefault();
        search.select();
    } else if (event.key === "Escape" && setting("open")) {
        go({});
    } else if (event.key === "Escape" && settings("at").length) {
        go({at: settings("at").slice(0, -1)});
    }
}

search.addEventListener("input", () => {
    clearTimeout(typing);
    typing = window.setTimeout(applySearch, TYPING_MILLISECONDS);
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawTab);
addEventListener("hashchange", draw);
addEventListener("resize", () => drawnView.startsWith(`${byId("main").clientWidth} `) || draw());
addEventListener("keydown", handleKey);
addEventListener("mouseout", hideTip);
drawHeader();
draw();
