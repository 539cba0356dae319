// The miss-ratio curve, over a stack of the misses' causes at each size.
'use strict';

/**
 * A round step that reaches `most` in at most five.
 * @param {number} most
 */
function axisStep(most) {
  const power = 10 ** Math.floor(Math.log10(most / 5));
  return power * ([1, 2, 5].find(factor => 5 * factor * power >= most) ?? 10);
}

/** @param {Analysis} data */
function curveChart(data) {
  const [width, height, left, top, bottom] = [1100, 300, 56, 22, 26];
  const highest = Math.max(...data.curve.map(point => point.miss_ratio)) || 1;
  const step = axisStep(highest);
  const steps = Math.ceil(highest / step - 1e-9);
  const slot = (width - left) / data.curve.length;
  const x = (/** @type {number} */ i) => left + (i + 0.5) * slot;
  const y = (/** @type {number} */ ratio) => height - bottom - ratio / (steps * step) * (height - top - bottom);

  const grid = Array.from(
      {length: steps + 1},
      (_, i) =>
          [svg('path', {class: 'grid', d: `M${left} ${y(i * step)}H${width}`}),
           svg('text', {class: 'axis', x: left - 8, y: y(i * step) + 4, 'text-anchor': 'end'}, percent(i * step)),
  ]);
  const columns = data.curve.map((point, i) => {
    const bar = Math.min(0.55 * slot, 60);
    const own = point.size === data.levels[0].size;
    let below = 0;
    const stack = missClasses(data).map(kind => {
      const share = point.misses[kind] / (point.accesses || 1);
      below += share;
      return svg(
          'rect',
          {x: x(i) - bar / 2, width: bar, y: y(below), height: y(0) - y(share), style: `fill: ${missColours[kind]}`},
          svg('title', {}, `${spaced(kind)}: ${point.misses[kind].toLocaleString('en')}`));
    });
    const label = (/** @type {number} */ at, /** @type {string} */ text) =>
        svg('text', {class: own ? 'own' : 'axis', x: x(i), y: at, 'text-anchor': 'middle'}, text);
    return svg(
        'g', {}, stack, svg('circle', {cx: x(i), cy: y(point.miss_ratio), r: own ? 5 : 3}),
        label(y(point.miss_ratio) - 10, percent(point.miss_ratio)), label(height - 6, sizeText(point.size)));
  });
  const line =
      svg('polyline', {class: 'curve', points: data.curve.map((p, i) => `${x(i)},${y(p.miss_ratio)}`).join(' ')});
  return svg('svg', {class: 'chart', viewBox: `0 0 ${width} ${height}`}, grid.flat(), columns, line);
}
