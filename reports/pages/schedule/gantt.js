'use strict';

/** @typedef {{task: string, processor: number, start: number, finish: number}} Slot */

/**
 * Round numbers from 0 up to `end`, about `count` of them.
 * @param {number} end
 * @param {number} count
 */
function ticks(end, count) {
  const rough = Math.max(1, end / count);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  return Array.from({length: Math.floor(end / step) + 1}, (_, i) => i * step);
}

/** The tasks, and the one that the pointer is on in any chart. */
class Tasks {
  /**
   * @param {string[]} names
   * @param {[number, number, number][]} edges
   */
  constructor(names, edges) {
    this.numbers = new Map(names.map((name, i) => [name, i]));
    /** @type {{task: string, delay: number}[][]} */
    this.inputs = names.map(() => []);
    for (const [from, to, delay] of edges) this.inputs[to].push({task: names[from], delay});
  }

  /** @param {string} name */
  number(name) {
    return this.numbers.get(name) ?? 0;
  }

  /** @param {string} name */
  inputsOf(name) {
    return this.inputs[this.number(name)];
  }

  /** @param {Slot} slot */
  describe(slot) {
    const inputs = this.inputsOf(slot.task).map(({task, delay}) => delay ? `${task} (delay ${delay})` : task);
    const shown = inputs.slice(0, 12).join(', ') + (inputs.length > 12 ? ', …' : '');
    return `${slot.task}: ${slot.start} to ${slot.finish} on P${slot.processor}${shown && `\nafter ${shown}`}`;
  }

  /**
   * Marks a task and its predecessors in all charts.
   * @param {string|undefined} name
   */
  focus(name) {
    for (const bar of document.querySelectorAll('.chosen, .input')) bar.classList.remove('chosen', 'input');
    document.body.classList.toggle('focusing', name !== undefined);
    if (name === undefined) return;
    const mark = (/** @type {string} */ task, /** @type {string} */ role) => {
      for (const bar of document.getElementsByClassName(`task-${this.number(task)}`)) bar.classList.add(role);
    };
    mark(name, 'chosen');
    for (const {task} of this.inputsOf(name)) mark(task, 'input');
  }
}

/**
 * Charts with the same frame can be compared by eye.
 * @param {Slot[]} slots
 * @param {Tasks} tasks
 * @param {{span: number, rows: number, bound: number, zoom: number}} frame
 */
function gantt(slots, tasks, {span, rows, bound, zoom}) {
  const [left, width, pitch] = [40, 640 * zoom, rows > 16 ? 16 : 30];
  const height = rows * pitch;
  const x = (/** @type {number} */ time) => left + (width - left - 24) * time / Math.max(span, 1);
  const chart = svg('svg', {class: 'gantt', viewBox: `0 0 ${width} ${height + 22}`, style: `width: ${100 * zoom}%`});
  for (const time of ticks(span, 8 * zoom)) {
    chart.append(
        svg('line', {class: 'grid', x1: x(time), x2: x(time), y2: height + 3}),
        svg('text', {class: 'tick', x: x(time), y: height + 16, 'text-anchor': 'middle'}, time));
  }
  for (let row = 0; row < rows; ++row)
    chart.append(svg('text', {class: 'tick', y: (row + 0.5) * pitch + 4}, `P${row}`));
  for (const slot of slots.filter(({start, finish}) => finish > start)) {
    const [length, y, number] = [x(slot.finish) - x(slot.start), slot.processor * pitch, tasks.number(slot.task)];
    const label = {x: x(slot.start) + length / 2, y: y + pitch / 2 + 4, 'text-anchor': 'middle'};
    chart.append(
        svg('g', {
          class: `bar task-${number}`,
          style: `color: ${hue(number)}`,
          pointerenter: () => tasks.focus(slot.task),
          pointerleave: () => tasks.focus(undefined),
        },
            svg('title', {}, tasks.describe(slot)),
            svg('rect', {x: x(slot.start), y: y + 2, width: length, height: pitch - 4, rx: Math.min(3, length / 4)}),
            slot.task.length * 7 + 2 < length && svg('text', label, slot.task)));
  }
  chart.append(svg('line', {class: 'bound', x1: x(bound), x2: x(bound), y2: height + 3}));
  return chart;
}
