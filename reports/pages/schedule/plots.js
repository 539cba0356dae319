'use strict';

/**
 * @typedef {{processors: number, greedy: number, makespan: number, lower_bound: number, speedup: number,
 *            efficiency: number, amdahl: number, gustafson: number, sun_ni: number}} Point
 * @typedef {{serial_fraction: number, growth: number, points: Point[],
 *            profile: {start: number, finish: number, tasks: number}[]}} Sweep
 */

/**
 * Axes from 0, and where a pair of values lies between them.
 * @param {string} across
 * @param {number} right
 * @param {number} top
 */
function axes(across, right, top) {
  const x = (/** @type {number} */ value) => 40 + 580 * value / Math.max(right, 1);
  const y = (/** @type {number} */ value) => 250 - 240 * value / Math.max(top, 1);
  const plot =
      svg('svg', {viewBox: '0 0 640 290'},
          ticks(top, 6).flatMap(
              (value) =>
                  [svg('line', {class: 'grid', x1: x(0), x2: 620, y1: y(value), y2: y(value)}),
                   svg('text', {class: 'tick', x: 32, y: y(value) + 4, 'text-anchor': 'end'}, value)]),
          ticks(right, 10).map(
              (value) => svg('text', {class: 'tick', x: x(value), y: 267, 'text-anchor': 'middle'}, value)),
          svg('text', {class: 'tick', x: 330, y: 286, 'text-anchor': 'middle'}, across));
  return {plot, x, y};
}

/**
 * @param {Sweep} sweep
 * @param {number} work
 */
function speedupPlot({points, growth}, work) {
  /** @type {{name: string, law?: boolean, of: (point: Point) => number}[]} */
  const curves = [
    {name: 'best schedule', of: (point) => point.speedup},
    {name: 'greedy', of: (point) => point.greedy ? work / point.greedy : 1},
    {name: 'Amdahl', law: true, of: (point) => point.amdahl},
    {name: 'Gustafson', law: true, of: (point) => point.gustafson},
    {name: `Sun-Ni, G = n^${growth}`, law: true, of: (point) => point.sun_ni},
  ];
  const most = points[points.length - 1].processors;
  const {plot, x, y} = axes('processors', most, most);
  for (const [i, {name, law, of}] of [...curves.entries()].reverse()) {
    const line = points.map((point) => `${x(point.processors)},${y(of(point))}`).join(' ');
    const dots = law ? [] : points.map((point) => {
      const tip = svg('title', {}, `${name} on ${point.processors}: ${of(point).toFixed(2)}`);
      return svg('circle', {cx: x(point.processors), cy: y(of(point)), r: most > 40 ? 1.5 : 3.5}, tip);
    });
    plot.append(svg(
        'g', {class: law ? 'curve law' : 'curve', style: `color: ${hue(i)}`}, svg('polyline', {points: line}), dots));
  }
  const legend =
      curves.map(({name, law}, i) => html('span', {style: `color: ${hue(i)}`}, `${law ? '┄' : '●'} ${name}`));
  return [plot, html('p', {class: 'legend'}, legend)];
}

/** @param {Sweep} sweep */
function profilePlot({profile}) {
  const peak = profile.reduce((most, phase) => Math.max(most, phase.tasks), 0);
  const {plot, x, y} = axes('time, with enough processors and no delays', profile.at(-1)?.finish ?? 0, peak);
  const steps = profile.map(({finish, tasks}) => `V${y(tasks)}H${x(finish)}`).join('');
  plot.append(svg('path', {class: 'profile', d: `M${x(0)},${y(0)}${steps}V${y(0)}Z`}));
  return plot;
}
