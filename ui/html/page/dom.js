/* Makes elements. A string always becomes a text node, so no name from a file is ever parsed as markup. */

/** @typedef {Node|string|null|undefined|false} Child */
/** @typedef {Record<string, string|number|undefined>} Attributes */

/** @type {<T extends Element>(node: T, attributes: Attributes, children: Child[]) => T} */
function populate(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes))
        if (value !== undefined) node.setAttribute(name, String(value));
    for (const child of children)
        if (child) node.append(child);
    return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child|Child[]} [children]
 */
export function element(tag, attributes, children) {
    return populate(document.createElement(tag), attributes, [children].flat());
}

/** @type {(tag: string, attributes: Attributes, children?: Child[]) => SVGElement} */
export const shape = (tag, attributes, children = []) =>
    populate(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(id: string) => HTMLElement} */
export const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(facts: [string, Child][]) => HTMLElement} */
export function factList(facts) {
    const known = facts.filter(([, value]) => value);
    return element("dl", {}, known.flatMap(([label, value]) => [element("dt", {}, label), element("dd", {}, value)]));
}

/** @type {(entries: [string, string][]) => HTMLElement} pairs of a class and what it means */
export function legend(entries) {
    return element("ul", {class: "legend"},
                   entries.map(([look, text]) => element("li", {}, [element("i", {class: look}), text])));
}

/** @type {(event: MouseEvent, heading: string, line: string) => void} */
export function showTip(event, heading, line) {
    const tip = byId("tip");
    tip.replaceChildren(element("strong", {}, heading), element("span", {}, line));
    tip.hidden = false;
    const below = event.clientY + 18;
    tip.style.left = `${Math.max(4, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${below + tip.offsetHeight < innerHeight ? below : below - tip.offsetHeight - 30}px`;
}

export function hideTip() {
    byId("tip").hidden = true;
}
