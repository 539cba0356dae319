'use strict';

/**
 * @typedef {{key: string, title: string, makespan: number, ratio: string, schedule: Slot[]}} Rival
 * @typedef {{description: string, rule: string, before: number, after: number}} Anomaly
 * @typedef {object} Report
 * @property {string} verdict
 * @property {string} file
 * @property {number} makespan
 * @property {number} lower_bound
 * @property {number} work
 * @property {Slot[]} schedule
 * @property {Rival[]} rivals
 * @property {string[]} names
 * @property {[number, number, number][]} edges
 * @property {{summary: string[], bounds: string[], anomalies: string[]}} sentences
 * @property {Sweep} [sweep]
 * @property {{found: Anomaly[]}} [anomalies]
 */

/**
 * The first `words` columns are text, and the rest numbers.
 * @param {string[]} heads
 * @param {Child[][]} rows
 * @param {number} words
 */
function grid(heads, rows, words) {
  const row = (/** @type {'th'|'td'} */ tag, /** @type {Child[]} */ cells) =>
      html('tr', {}, cells.map((cell, i) => html(tag, {class: i >= words && 'number'}, cell)));
  return html('table', {}, row('th', heads), rows.map((cells) => row('td', cells)));
}

/** @param {string[]} sentences */
function paragraphs(sentences) {
  return sentences.map((text) => html('p', {}, `${text[0].toUpperCase()}${text.slice(1)}.`));
}

/** @param {{makespan: number, lower_bound: number}} result */
function optimumText({makespan, lower_bound}) {
  return lower_bound === makespan ? `${makespan}` : `${lower_bound} to ${makespan}`;
}

/**
 * A greedy schedule of the reader's choice beside the best.
 * @param {Report} report
 */
function comparison(report) {
  const tasks = new Tasks(report.names, report.edges);
  const charts = html('div', {class: 'pair'});
  const zoom = html('input', {type: 'range', min: 1, max: 16, value: 1, change: () => draw()});
  let rival = report.rivals.find(({key}) => key === 'given' || key === 'duplication') ?? report.rivals[0];
  const draw = () => {
    const rows = [...rival.schedule, ...report.schedule].reduce((most, slot) => Math.max(most, slot.processor + 1), 1);
    const frame = {span: rival.makespan, rows, bound: report.lower_bound, zoom: zoom.valueAsNumber};
    const best = report.lower_bound === report.makespan ? 'Optimal' : 'Best found';
    charts.replaceChildren(
        panel(`Greedy, ${rival.title}: ${rival.makespan}`, gantt(rival.schedule, tasks, frame)),
        panel(`${best}: ${report.makespan}`, gantt(report.schedule, tasks, frame)));
  };
  const rows = report.rivals.map((each) => {
    const change = () => {
      rival = each;
      draw();
    };
    const choice = html('input', {type: 'radio', name: 'rival', checked: each === rival, change});
    return [html('label', {}, choice, ` ${each.title}`), each.makespan, each.ratio];
  });
  draw();
  const help = 'The dashed line is the lower bound. Point at a task to see it and its predecessors in both charts.';
  return [
    charts,
    html('p', {class: 'faint legend'}, html('span', {}, help), html('label', {}, 'Zoom ', zoom)),
    html(
        'div', {class: 'pair'}, panel('Greedy schedules', grid(['rule', 'makespan', 'ratio to the optimum'], rows, 1)),
        panel('Bounds', paragraphs(report.sentences.bounds))),
  ];
}

/**
 * @param {Sweep} sweep
 * @param {number} work
 */
function sweepSections(sweep, work) {
  const heads = ['processors', 'greedy', 'optimum', 'speedup', 'efficiency', 'Amdahl', 'Gustafson', 'Sun-Ni'];
  const rows = sweep.points.map((point) => {
    const figures = [point.speedup, point.efficiency, point.amdahl, point.gustafson, point.sun_ni];
    return [point.processors, point.greedy, optimumText(point), ...figures.map((figure) => figure.toFixed(2))];
  });
  const fraction = `The serial fraction is ${sweep.serial_fraction.toFixed(3)}: the share of the work done alone.`;
  return [
    html(
        'div', {class: 'pair'}, panel('Speedup', speedupPlot(sweep, work)),
        panel('Parallelism profile', profilePlot(sweep), html('p', {class: 'faint'}, fraction))),
    panel('Sweep', grid(heads, rows, 0)),
  ];
}

/**
 * @param {Anomaly[]} found
 * @param {Report} report
 */
function anomalySection(found, report) {
  const most = 100;
  const titles = new Map(report.rivals.map(({key, title}) => [key, title]));
  const worst = [...found].sort((a, b) => (b.after - b.before) - (a.after - a.before)).slice(0, most);
  const rows = worst.map(({description, rule, before, after}) => [description, titles.get(rule), before, after]);
  return panel(
      'Anomalies', paragraphs(report.sentences.anomalies),
      rows.length > 0 && grid(['change', 'under', 'before', 'after'], rows, 2),
      found.length > most && html('p', {class: 'faint'}, `These are the worst ${most} of ${found.length}.`));
}

start((/** @type {Report} */ report, main) => {
  const badge = html('span', {class: `badge ${report.verdict === 'optimal' ? 'good' : 'warning'}`}, report.verdict);
  main.append(
      html('h1', {}, badge, `makespan ${optimumText(report)}`, html('span', {class: 'faint mono'}, report.file)),
      html('div', {class: 'faint'}, paragraphs(report.sentences.summary)), ...comparison(report));
  if (report.sweep) main.append(...sweepSections(report.sweep, report.work));
  if (report.anomalies) main.append(anomalySection(report.anomalies.found, report));
});
