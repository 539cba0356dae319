// What reports/check/check_page.cpp gives this page.

/** @typedef {{file: string, line: number}} Place  Line 0 is nowhere. */
/** @typedef {[name: string, value: string|Tree[]]} Tree  The names down to a part, joined, are its path. */
/** @typedef {[tag: string, attributes: Record<string, string>, ...children: (Shape|string)[]]} Shape */
/** @typedef {{head: Shape, body: Shape, rows: [top: number, height: number][]}} Chart */

/**
 * @typedef {object} Step
 * @property {string} actor
 * @property {string} rule  without the name of its node
 * @property {string} title
 * @property {Place} place
 * @property {string[]} changes
 * @property {string[]} remarks
 * @property {string} output
 * @property {{actor: string, place: Place}[]} threads  where each stands after it
 * @property {[positions: number[], tree: Tree|null][]|null} edits  to the state before; none if it failed. A null tree
 *     clears the state.
 * @property {Tree[]|null} [state]  what restoreStates() makes of those
 */

/**
 * @typedef {object} Trace
 * @property {string[]} lanes
 * @property {string[]} quiet  the variables that hold channels and threads
 * @property {Step[]} steps
 * @property {boolean} [reshapes]  a step may give a variable new paths
 * @property {Chart} [chart]
 * @property {number} [loop]  the steps after this one repeat
 * @property {{subject: string, message: string, place: Place, clause: Place, evidence: string[]}} [flaw]
 */

/** @typedef {{title: string, standing: string, verdict: string, vacuous?: boolean, trace?: number}} Property */

/**
 * @typedef {object} Check
 * @property {string} variant
 * @property {string} verdict
 * @property {string} headline  the verdict, for a reader
 * @property {string[]} circumstances
 * @property {string[]} provisos
 * @property {string} effort
 * @property {Property[]} properties
 * @property {{name: string, place: Place, steps: number}[]} rules
 * @property {{name: string, values: number, growing: boolean, grown_by: string[], factor: number}[]} [variables]
 * @property {Trace[]} traces
 */

/** @typedef {{model: string, compares: boolean, sources: Record<string, string>, checks: Check[]}} CheckData */

/**
 * One of the views that follow the step chosen.
 * @typedef {{element: HTMLElement, show: (step: number) => void}} View
 */
