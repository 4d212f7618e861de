/* What secmap wrote into the page. A number of the type Words is an index into `texts`, where 0 is none. */

/** @typedef {number} Words */
/**
 * A block of a sheet: its kind, style, label's style, depth, label, name, text and aside.
 * @typedef {[Words, Words, Words, number, Words, Words, Words, Words]} Block
 */
/** @typedef {[Words, Words, number]|[Words, Words]} GridCell its text, its style, and what it sorts by */
/**
 * @typedef {object} Grid
 * @property {{title: Words, numeric: boolean, quotes: boolean}[]} columns the last says that it holds text from a file
 * @property {{cells: GridCell[], depth: number, details?: Sheet}[]} rows
 * @property {number} sortable how many of the rows; the others are sums
 */
/** @typedef {(Block|Grid)[]} Sheet */
/**
 * The rollup along all dimensions at once. Each row of `table` has an index into the names of each dimension,
 * and then its bytes, and its old bytes or else its samples.
 * @typedef {object} Items
 * @property {{word: string, names: Words[], rest: number, any?: number, shades: string[]}[]} dimensions
 * @property {number[]} table
 * @property {Sheet[]} details for each name of the dimension `symbol`
 */
/**
 * Loaded sections that follow each other. The first cell is the one that holds `address`.
 * @typedef {object} Stretch
 * @property {Words} name
 * @property {string} address
 * @property {number} size
 * @property {number[]} cells for each, its bytes of every shade and then its samples
 */
/**
 * @typedef {object} Space
 * @property {number} cell its size
 * @property {number} page
 * @property {string[]} shades
 * @property {Stretch[]} stretches
 * @property {number[]} symbols for each, an index into the names of `symbol`, its stretch, offset and size
 */
/** @typedef {{name: Words, origin: string, length: number, used: number, old?: number}} Region */
/**
 * @typedef {object} Series
 * @property {Words} name
 * @property {string} group
 * @property {boolean} bytes
 * @property {(number|null)[]} values
 * @property {number} [limit]
 */
/** @typedef {{builds: Words[], series: Series[], details: Sheet[]}} Trend */
/**
 * @typedef {object} Report
 * @property {Words} title
 * @property {Words} subtitle
 * @property {{style: string, text: Words}} [verdict]
 * @property {{label: string, value: Words, note: Words}[]} figures
 * @property {Region[]} [regions]
 * @property {Sheet} [headlines]
 * @property {boolean} [compares]
 * @property {Items} [items]
 * @property {Space} [space]
 * @property {Trend} [trend]
 * @property {{id: string, title: string, sheet: Sheet}[]} tabs
 * @property {string[]} texts
 */

/** @type {Report} */
export const report = JSON.parse(/** @type {HTMLScriptElement} */ (document.getElementById("report")).text);

/** @type {(index: Words) => string} */
export const words = index => report.texts[index];
