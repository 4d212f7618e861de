/* Numbers, as the terminal shows them. */

/** @type {(bytes: number) => string} */
export function formatSize(bytes) {
    if (bytes < 1024) return `${bytes} B`;
    let amount = bytes / 1024;
    let unit = 0;
    for (; amount >= 1023.5; unit++) amount /= 1024;
    return `${amount.toFixed(amount < 9.995 ? 2 : amount < 99.95 ? 1 : 0)} ${"KMGTPE"[unit]}iB`;
}

/** @type {(count: number) => string} */
export const formatCount = count => count.toLocaleString("en-US");

/** @type {(change: number, format?: (amount: number) => string) => string} */
export const formatChange = (change, format = formatSize) =>
    change ? (change < 0 ? "\u2212" : "+") + format(Math.abs(change)) : "0";

/**
 * Rounding makes no part the whole, and none nothing.
 * @type {(part: number, whole: number) => string}
 */
export function formatShare(part, whole) {
    const percent = 100 * part / whole;
    if (!part || part === whole) return part ? "100%" : "0%";
    return percent < 0.1 ? "<0.1%" : `${(part < whole ? Math.min(percent, 99.9) : percent).toFixed(1)}%`;
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(change: number) => string} */
export const changeClass = change => change > 0 ? "grew" : change < 0 ? "shrank" : "faint";

/** @type {(amounts: number[]) => number} */
export const sum = amounts => amounts.reduce((total, amount) => total + amount, 0);
