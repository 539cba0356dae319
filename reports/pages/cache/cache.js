// The page of `weft cache`.
'use strict';

/** @typedef {{accesses: number, hits: number, miss_ratio: number, misses: Record<string, number>}} Counts */
/** @typedef {[number, number][]} Runs */
/** @typedef {{core: number, false_sharing: number, missed: Runs, written: Runs}} User */
/**
 * @typedef {object} Extras
 * @property {string} name
 * @property {string} summary
 * @property {string} verdict
 * @property {string[]} warnings
 * @property {Counts} reads
 * @property {Counts} writes
 * @property {Counts} [fetches]
 * @property {number} fetches_skipped
 * @property {(Counts & {size: number, line: number})[]} levels
 * @property {(Counts & {core: number})[]} cores
 * @property {(Counts & {size: number})[]} curve
 * @property {{address: string, false_sharing: number, true_sharing: number, cores: User[]}[]} false_shared
 * @property {Record<string, number>} bus
 * @property {{reads: number, writes: number}} memory
 * @property {{effective: number, additive: number, times: number[], shares: number[]}} [access_time]
 * @property {{interleaving: string, requests: number, conflicts: number, stall_cycles: number, by_bank: number[]}}
 *     [banks]
 * @property {{cores: number, pointers: number, layouts: {layout: string, bits: number, overhead: number}[]}}
 *     [directory]
 */
/** @typedef {Counts & Extras} Analysis */

/** @type {Record<string, string>} */
const missColours = {
  compulsory: 'var(--faint)',
  capacity: hue(0),
  conflict: hue(1),
  true_sharing: hue(2),
  false_sharing: hue(4),
};

const spaced = (/** @type {string} */ key) => key.replaceAll('_', ' ');
const percent = (/** @type {number} */ ratio) => `${Number((100 * ratio).toPrecision(3))}%`;
const figure = (/** @type {number|string} */ value) => html('td', {class: 'number'}, value.toLocaleString('en'));

/** @param {number} bytes */
function sizeText(bytes) {
  let unit = 0;
  for (; bytes % 1024 === 0 && unit < 3; ++unit) bytes /= 1024;
  return `${bytes} ${['B', 'KiB', 'MiB', 'GiB'][unit]}`;
}

/**
 * One core shares nothing.
 * @param {Analysis} data
 */
function missClasses(data) {
  return Object.keys(missColours).slice(0, data.cores.length > 1 ? 5 : 3);
}

/** @param {[string, number|string][]} rows */
function figures(rows) {
  return html('table', {}, rows.map(([name, value]) => html('tr', {}, html('td', {}, name), figure(value))));
}

/** @param {Analysis} data */
function countsPanel(data) {
  const classes = missClasses(data);
  const row = (/** @type {string} */ name, /** @type {Counts} */ counts, isPart = false) => {
    const shares =
        classes.map(kind => html('span', {style: `flex: ${counts.misses[kind]}; background: ${missColours[kind]}`}));
    return html(
        'tr', {}, html('td', {class: isPart && 'part faint'}, name), figure(counts.accesses),
        figure(counts.accesses - counts.hits), figure(percent(counts.miss_ratio)),
        classes.map(kind => figure(counts.misses[kind])), html('td', {}, html('div', {class: 'split'}, shares)));
  };
  const heads = ['', 'accesses', 'misses', 'ratio', ...classes.map(spaced), ''];
  return panel(
      'Misses by cause',
      html(
          'table', {}, html('tr', {}, heads.map(head => html('th', {class: 'number'}, head))),
          row(data.fetches ? 'L1 data' : 'L1', data), row('reads', data.reads, true), row('writes', data.writes, true),
          data.cores.length > 1 && data.cores.map(core => row(`core ${core.core}`, core, true)),
          data.fetches && row('L1 code', data.fetches),
          data.levels.slice(1).map((level, i) => row(`L${i + 2}, ${sizeText(level.size)}`, level))));
}

/**
 * @param {User} user
 * @param {number} size of a line
 */
function byteMap(user, size) {
  const bars = (/** @type {Runs} */ runs, /** @type {number} */ y, /** @type {string} */ fill) => runs.map(
      ([first, last]) =>
          svg('rect', {x: first, y, width: last - first + 1, height: 1, style: `fill: ${fill}`},
              svg('title', {}, `bytes ${first} to ${last}`)));
  const ticks = [1, 2, 3, 4, 5, 6, 7].map(i => svg('path', {class: 'tick', d: `M${i * size / 8} 0v2`}));
  return svg(
      'svg', {class: 'bytes', viewBox: `0 0 ${size} 2`, preserveAspectRatio: 'none'}, ticks,
      bars(user.written, 0, hue(0)), bars(user.missed, 1, missColours.false_sharing));
}

/** @param {[string, string][]} entries a name and its colour */
function legend(entries) {
  const entry = (/** @type {string[]} */[name, colour]) =>
      html('span', {}, html('span', {class: 'swatch', style: `background: ${colour}`}), name);
  return html('p', {class: 'legend'}, entries.map(entry));
}

/** @param {Analysis} data */
function falseSharingPanel(data) {
  const size = data.levels[0].line;
  const runsText = (/** @type {Runs} */ runs) => runs.map(([a, b]) => a === b ? a : `${a}-${b}`).join(', ');
  const rows = data.false_shared.flatMap(
      line => line.cores.map(
          (user, i) => html(
              'tr', {}, i === 0 && html('td', {class: 'mono', rowspan: line.cores.length}, line.address),
              figure(user.core), figure(user.false_sharing), html('td', {}, byteMap(user, size)),
              html('td', {class: 'mono'}, runsText(user.missed)),
              html('td', {class: 'mono'}, runsText(user.written)))));
  const heads = ['line', 'core', 'misses', `bytes 0 to ${size - 1}`, 'misses on', 'writes'];
  return panel(
      'False-shared lines', html('table', {}, html('tr', {}, heads.map(head => html('th', {}, head))), rows),
      legend([['written', hue(0)], ['missed on, though no other core had written them', missColours.false_sharing]]));
}

/** @param {NonNullable<Analysis['banks']>} banks */
function banksPanel(banks) {
  const most = banks.by_bank.reduce((a, b) => Math.max(a, b), 1);
  const bars = banks.by_bank.map(
      (count, bank) =>
          svg('rect', {x: bank + 0.1, width: 0.8, y: 1 - count / most, height: count / most},
              svg('title', {}, `bank ${bank}: ${counted(count, 'word')}`)));
  return panel(
      `Banks, ${banks.interleaving}-order`,
      figures([['words', banks.requests], ['conflicts', banks.conflicts], ['stall cycles', banks.stall_cycles]]),
      svg('svg', {class: 'banks', viewBox: `0 0 ${bars.length} 1`, preserveAspectRatio: 'none'}, bars));
}

/** @param {Analysis} data */
function sidePanels({bus, memory, access_time: time, banks, directory, levels}) {
  const served = (/** @type {number} */ i) => i < levels.length ? `L${i + 1}` : 'memory';
  return [
    panel('Bus', figures(Object.entries(bus).filter(([, count]) => count > 0).map(([key, n]) => [spaced(key), n]))),
    panel('Memory', figures(Object.entries(memory))),
    time && panel('Access time', figures([
                    ['effective', time.effective],
                    ['if the times add up', time.additive],
                    ...time.shares.map(
                        (share, i) => /** @type {[string, string]} */ (
                            [`served by ${served(i)} in ${time.times[i]}`, percent(share)])),
                  ])),
    banks && banksPanel(banks),
    directory &&
        panel(
            `Directory for ${directory.cores} cores, by the block`,
            figures(directory.layouts.map(
                cost => [cost.layout, `${counted(cost.bits, 'bit')}, ${percent(cost.overhead)}`]))),
  ];
}

start((/** @type {Analysis} */ data, main) => {
  const skipped =
      data.fetches_skipped > 0 ? `; instruction fetches left out: ${data.fetches_skipped.toLocaleString('en')}` : '';
  fill(main, {}, [
    html(
        'h1', {}, data.verdict === 'incomplete' && html('span', {class: 'badge warning'}, 'incomplete'),
        html('span', {class: 'badge'}, `${percent(data.miss_ratio)} miss`), data.name),
    html('p', {class: 'faint'}, data.summary, skipped),
    data.warnings.map(warning => html('p', {class: 'warning'}, warning)),
    countsPanel(data),
    data.false_shared.length > 0 && falseSharingPanel(data),
    panel(
        'Miss ratio by the size of the first level', curveChart(data),
        legend(missClasses(data).map(kind => [spaced(kind), missColours[kind]]))),
    html('div', {class: 'columns'}, sidePanels(data)),
  ]);
});
