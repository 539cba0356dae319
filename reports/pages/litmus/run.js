// Draws a witness: a lane for each thread, and time going down.
'use strict';

/**
 * @typedef {object} Step
 * @property {number} thread
 * @property {number} line
 * @property {string} instruction
 * @property {'read'|'write'|'buffer'|'drain'|'fence'} kind
 * @property {string} [location]
 * @property {string} value
 * @property {number} [source]
 * @property {number[]} [overtakes]
 * @property {number} [newer]
 * @property {boolean} [races]
 * @property {string} account
 */

const ROW = 40, CARD = 26, TOP = 30, LEFT = 34, GUTTER = 52, CHARACTER = 7.6;

/** @param {Step} step */
function cardLabel(step) {
  return step.kind === 'fence' ? 'fence' : `${step.kind} ${step.location} = ${step.value}`;
}

/**
 * @param {Step[]} steps
 * @param {number} threads
 */
function drawRun(steps, threads) {
  const card = Math.max(8, ...steps.map((step) => cardLabel(step).length)) * CHARACTER + 18;
  const left = (/** @type {number} */ thread) => LEFT + thread * (card + GUTTER) + GUTTER / 2;
  const middle = (/** @type {number} */ position) => TOP + position * ROW + ROW / 2;
  const accounts = left(threads);
  const width =
      accounts + Math.max(0, ...steps.flatMap((s) => [s.account.length * 7, s.instruction.length * CHARACTER + 80]));
  const height = TOP + steps.length * ROW;

  /**
   * From the side of one card to that of another.
   * @param {number} from
   * @param {number} to
   * @param {string} style
   */
  function link(from, to, style) {
    const [a, b] = [steps[from].thread, steps[to].thread];
    const [x1, x2] = [left(a) + (a <= b ? card : 0), left(b) + (a < b ? 0 : card)];
    const [out, back] = [a <= b ? 34 : -34, a < b ? -34 : 34];
    const [y1, y2] = [middle(from), middle(to)];
    return svg('path', {class: `link ${style}`, d: `M${x1} ${y1}C${x1 + out} ${y1} ${x2 + back} ${y2} ${x2} ${y2}`});
  }

  const lanes = Array.from({length: threads}, (_, thread) => {
    const x = left(thread) + card / 2;
    return svg(
        'g', {},
        svg('text', {x, y: 16, 'text-anchor': 'middle', style: `fill: ${hue(thread)}; font-weight: 700`}, `P${thread}`),
        svg('line', {x1: x, x2: x, y1: TOP - 6, y2: height, stroke: 'var(--rule)', 'stroke-width': 2}));
  });

  const links = steps.flatMap((step, position) => {
    const drawn = [];
    if (step.kind === 'drain' && step.source !== undefined) {
      const entered = step.source;
      const depth = steps.slice(0, entered).filter((s) => s.kind === 'buffer' && s.thread === step.thread).length % 3;
      drawn.push(svg('rect', {
        class: 'buffered',
        color: hue(step.thread),
        x: left(step.thread) - 9 - depth * 7,
        width: 5,
        rx: 2,
        y: middle(entered) - CARD / 2,
        height: (position - entered) * ROW + CARD
      }));
    } else if (step.source !== undefined) {
      drawn.push(link(step.source, position, ''));
    }
    for (const other of step.overtakes ?? []) {
      if (steps[other].kind !== 'buffer') drawn.push(link(other, position, 'late'));
    }
    if (step.newer !== undefined) drawn.push(link(position, step.newer, 'late'));
    return drawn;
  });

  const rows = steps.map((step, position) => {
    const y = middle(position);
    const unusual = step.overtakes !== undefined || step.newer !== undefined;
    return svg(
        'g', {class: `row ${unusual ? 'unusual' : ''} ${step.races ? 'races' : ''}`, color: hue(step.thread)},
        svg('rect', {class: 'band', x: 0, y: y - ROW / 2, width, height: ROW}),
        svg('text', {class: 'quiet', x: LEFT - 12, y: y + 4, 'text-anchor': 'end'}, position + 1),
        svg('rect', {class: 'card', x: left(step.thread), y: y - CARD / 2, width: card, height: CARD, rx: 6}),
        svg('text', {x: left(step.thread) + card / 2, y: y + 4, 'text-anchor': 'middle'}, cardLabel(step)),
        svg('text', {class: 'account', x: accounts, y: y - 3}, `P${step.thread} ${step.account}`),
        svg('text', {class: 'quiet', x: accounts, y: y + 13}, `line ${step.line}: ${step.instruction}`));
  });

  const head =
      svg('marker', {id: 'head', viewBox: '0 0 8 8', refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: 'auto'},
          svg('path', {d: 'M0 0L8 4L0 8z', fill: 'context-stroke'}));
  return svg('svg', {class: 'run', width, height}, head, lanes, links, rows);
}

/**
 * Explains the marks that the drawing has.
 * @param {Step[]} steps
 */
function drawLegend(steps) {
  const buffers = steps.some((step) => step.kind === 'buffer');
  return html(
      'p', {class: 'legend'},
      steps.some((step) => step.kind === 'read' && step.source !== undefined) &&
          html('span', {class: 'good'}, '⟶ is read by'),
      buffers && html('span', {class: 'faint'}, '▍ the time that a store is in the buffer'),
      !buffers && steps.some((step) => step.overtakes) &&
          html('span', {class: 'warning'}, '⇢ comes first in the program'),
      steps.some((step) => step.newer !== undefined) &&
          html('span', {class: 'warning'}, '⇢ comes first in its location’s history'));
}
