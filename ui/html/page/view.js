/* All that says what is on show lives in the URL's fragment, so a link and the back button restore it. */
import {element} from "./dom.js";

/** @typedef {Record<string, string|string[]|null>} Changes */
/**
 * @typedef {object} Tab
 * @property {string} id
 * @property {string} title
 * @property {(host: HTMLElement) => void} draw
 * @property {(open: string) => Node[]} details of what the setting `open` names; none if nothing has that name
 */

const fragment = () => new URLSearchParams(location.hash.slice(1));

/** @type {(name: string) => string} */
export const setting = name => fragment().get(name) || "";

/** @type {(name: string) => string[]} */
export const settings = name => fragment().getAll(name);

/** @type {(name: string, choices: string[]) => string} the first choice is the default */
export const chosen = (name, choices) => choices.includes(setting(name)) ? setting(name) : choices[0];

/**
 * This view with some settings changed, or with null removed. The details close unless they are named.
 * @type {(changes: Changes) => string}
 */
export function linkTo(changes) {
    const next = fragment();
    for (const [name, values] of Object.entries({open: null, ...changes})) {
        next.delete(name);
        for (const value of values === null ? [] : [values].flat()) next.append(name, value);
    }
    return `#${next}`;
}

/** @type {(changes: Changes) => void} */
export function go(changes) {
    location.hash = linkTo(changes);
}

/** @type {(text: string) => boolean} */
export const isSearchedFor = text => text.toLowerCase().includes(setting("q").toLowerCase());

/**
 * A row of links, one for each value of a setting, in the given order. The first choice is the default.
 * @type {(label: string, name: string, choices: string[], order?: string[]) => HTMLElement|null}
 */
export function switcher(label, name, choices, order = choices) {
    const links = order.map(choice => element("a", {
                                href: linkTo({[name]: choice}),
                                "data-key": `${name}=${choice}`,
                                "aria-current": choice === chosen(name, choices) ? "true" : undefined
                            },
                                              choice));
    return choices.length < 2 ? null :
                                element("div", {class: "control", role: "group", "aria-label": label},
                                        [element("span", {}, label), element("div", {class: "switch"}, links)]);
}
