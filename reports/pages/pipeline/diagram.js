// Instructions by cycles, with the stalls and the forwarding paths.

const CELL = 42;
const LINE = 28;
const ROWS_A_PAGE = 60;

/**
 * @param {Study} study
 * @param {Row} row
 * @param {(cycle: number) => number} x
 * @param {number} y
 */
function drawCells(study, row, x, y) {
  const cells = [];
  for (let cycle = row.due, stage = -1; cycle < row.enters[study.stages.length]; ++cycle) {
    if (cycle === row.enters[stage + 1]) ++stage;
    const stalled = stage < 0 || (stage < study.execute && cycle > row.enters[stage]);
    cells.push(
        svg('g', {class: stalled ? 'cell stall' : 'cell', style: `color: ${stalled ? 'var(--bad)' : hue(stage)}`},
            svg('rect', {x: x(cycle) + 4, y: y + 4, width: CELL - 8, height: LINE - 8, rx: stalled ? 10 : 4}),
            svg('text', {x: x(cycle) + CELL / 2, y: y + LINE / 2}, stalled ? 'stall' : study.stages[stage])));
  }
  return cells;
}

/**
 * @param {Study} study
 * @param {Run} run
 * @param {number} begin
 * @param {number[]} marked
 */
function drawRows(study, run, begin, marked) {
  const rows = run.diagram.slice(begin, begin + ROWS_A_PAGE);
  const first = rows[0].due;
  const cycles = Math.max(...rows.map(row => row.enters[study.stages.length])) - first;
  const x = (/** @type {number} */ cycle) => (cycle - first) * CELL;
  const y = (/** @type {number} */ row) => (row - begin + 1) * LINE;
  const picture =
      svg('svg', {width: cycles * CELL, height: y(begin + rows.length), role: 'img', 'aria-label': 'Stages by cycle'});
  for (let cycle = first; cycle < first + cycles; ++cycle)
    picture.append(svg('text', {class: 'tick', x: x(cycle) + CELL / 2, y: LINE / 2}, cycle));
  rows.forEach((row, i) => {
    if (marked.includes(begin + i))
      picture.append(svg('rect', {class: 'marked', y: y(begin + i), width: cycles * CELL, height: LINE}));
    picture.append(...drawCells(study, row, x, y(begin + i)));
  });
  for (const {forwarded, rows: [from, to] = [], on} of run.hazards) {
    if (!forwarded || to < begin || to >= begin + rows.length) continue;
    const [edge, top, bottom] = [x(forwarded.cycle), Math.max(LINE, y(from) + LINE / 2), y(to) + LINE / 2];
    picture.append(
        svg('g', {class: 'bypass'}, svg('title', {}, `${on}: ${forwarded.from} to ${forwarded.to}`),
            svg('circle', {cx: edge - 4, cy: top, r: 2.5}),
            svg('path', {d: `M${edge - 4} ${top}H${edge - 1}V${bottom}H${edge + 3}`}),
            svg('polygon', {points: `${edge + 2},${bottom - 4} ${edge + 8},${bottom} ${edge + 2},${bottom + 4}`})));
  }
  const names = rows.map((row, i) => html('div', {class: marked.includes(begin + i) && 'marked'}, cite(row)));
  return [html('div', {class: 'names'}, names), html('div', {class: 'cycles'}, picture)];
}

/**
 * A long run is shown a page at a time. `mark` turns to some rows and lights them up.
 * @param {Study} study
 * @param {Run} run
 */
function diagram(study, run) {
  const body = html('div', {class: 'diagram'});
  const pager = html('p', {class: 'pager', hidden: run.diagram.length <= ROWS_A_PAGE});
  /** @type {(begin: number, marked?: number[]) => void} */
  const show = (begin, marked = []) => {
    const end = Math.min(begin + ROWS_A_PAGE, run.diagram.length);
    body.replaceChildren(...drawRows(study, run, begin, marked));
    pager.replaceChildren(
        html('button', {disabled: begin === 0, click: () => show(Math.max(0, begin - ROWS_A_PAGE))}, 'Earlier'),
        html('button', {disabled: end === run.diagram.length, click: () => show(end)}, 'Later'),
        html('span', {class: 'faint'}, `instructions ${begin + 1} to ${end} of ${run.diagram.length}`));
  };
  show(0);
  const mark = (/** @type {number[]} */ rows) => {
    show(rows[1] < ROWS_A_PAGE ? 0 : Math.max(0, rows[0] - 5, rows[1] - ROWS_A_PAGE + 1), rows);
    body.querySelector('svg .marked ~ .marked + .cell')?.scrollIntoView({block: 'nearest', inline: 'center'});
  };
  return {parts: [pager, body], mark};
}

/** @param {Instruction} instruction */
function cite(instruction) {
  return html('code', {}, html('span', {class: 'line faint'}, instruction.line), instruction.text);
}
