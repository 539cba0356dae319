// The shape of what reports/hw/pipeline/json.cpp writes.

/** @typedef {{line: number|null, text: string}} Instruction */
/** @typedef {Instruction & {due: number, enters: number[]}} Row */

/**
 * @typedef {object} Hazard
 * @property {string} kind
 * @property {string} on
 * @property {Instruction} first
 * @property {Instruction} second
 * @property {number} cost
 * @property {string} cure
 * @property {number[]} [rows]
 * @property {{from: string, to: string, cycle: number}} [forwarded]
 * @property {number} [cycle]
 * @property {string} [path]
 */

/** @typedef {{cycles: number, stalls: number, diagram: Row[], hazards: Hazard[]}} Run */
/** @typedef {{name: string, schedule: Instruction[][], as_written?: number, greedy?: number, best?: number}} Block */
/**
 * @typedef {{interval: number|null, limit: string, kernel: (Instruction & {cycle: number, stage: number})[]}} Overlap
 */

/**
 * @typedef {object} Findings
 * @property {string} verdict
 * @property {string} headline
 * @property {string} file
 * @property {string} description
 * @property {string[]} notes
 * @property {{line: number, message: string}[]} warnings
 * @property {string[]} stages
 * @property {number} execute
 * @property {Hazard[]} hazards_if_taken
 * @property {Hazard[]} [violations]
 * @property {{pipelined: number, single_cycle: number, multi_cycle: number}} [nanoseconds]
 * @property {Run} [reordered]
 * @property {Block[]} [blocks]
 * @property {{renamed: Overlap, unrenamed: Overlap}} [modulo]
 * @property {string} [assembly]
 */

/** @typedef {Run & Findings} Study */
