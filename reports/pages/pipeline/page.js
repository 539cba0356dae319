/**
 * @param {string[]} heads
 * @param {HTMLElement[]} rows
 */
function table(heads, rows) {
  return html('table', {}, html('tr', {}, heads.map(head => html('th', {}, head))), rows);
}

/**
 * @param {Hazard[]} hazards
 * @param {(rows: number[]) => void} [mark]
 */
function hazardTable(hazards, mark) {
  return table(['hazard', 'first', 'second', 'cost', 'cure'], hazards.map(hazard => {
    const show = mark && (() => mark(hazard.rows ?? []));
    const name = `${hazard.kind} ${hazard.on}`;
    return html(
        'tr', {}, html('td', {}, show ? html('button', {click: show, title: 'Show in the diagram'}, name) : name),
        html('td', {}, cite(hazard.first)), html('td', {}, cite(hazard.second)),
        html('td', {class: `number ${hazard.cost > 0 ? 'bad' : 'good'}`}, hazard.cost),
        html(
            'td', {}, hazard.path && html('p', {class: 'faint'}, `in cycle ${hazard.cycle}, ${hazard.path}`),
            hazard.cure));
  }));
}

/**
 * @param {string} title
 * @param {Study} study
 * @param {Run} run
 */
function runPanel(title, study, run) {
  const {parts, mark} = diagram(study, run);
  return panel(
      `${title}: ${counted(run.cycles, 'cycle')}, ${counted(run.stalls, 'stall')}`, parts,
      run.hazards.length > 0 && html('div', {class: 'hazards'}, hazardTable(run.hazards, mark)));
}

/** @param {{pipelined: number, single_cycle: number, multi_cycle: number}} times */
function designsPanel(times) {
  const longest = Math.max(...Object.values(times));
  return panel(
      'Time as written',
      html(
          'div', {class: 'bars'},
          Object.entries(times).flatMap(
              ([design, time], i) =>
                  [html('span', {}, design.replace('_', '-')),
                   html(
                       'div', {},
                       html('div', {class: 'bar', style: `width: ${100 * time / longest}%; background: ${hue(i)}`})),
                   html('span', {class: 'number'}, `${time.toLocaleString('en')} ns`),
  ])));
}

/**
 * @param {Instruction[][]} cycles
 * @param {(instruction: Instruction) => Child} draw
 */
function timetable(cycles, draw) {
  const width = cycles.reduce((most, bundle) => Math.max(most, bundle.length), 1);
  return html(
      'table', {class: 'timetable'},
      cycles.map(
          (bundle, i) => html(
              'tr', {}, html('th', {class: 'number'}, i + 1),
              Array.from({length: width}, (_, slot) => html('td', {}, slot < bundle.length && draw(bundle[slot]))))));
}

/**
 * @param {Block[]} blocks
 * @param {Hazard[]} violations
 */
function schedulePanel(blocks, violations) {
  const key = (/** @type {Instruction} */ instruction) => `${instruction.line} ${instruction.text}`;
  const culprits = new Set(violations.flatMap(violation => [key(violation.first), key(violation.second)]));
  return panel(
      'Schedule, by cycle',
      html(
          'div', {class: 'blocks'},
          blocks.map(
              block => html(
                  'div', {},
                  html(
                      'p', {}, html('b', {}, block.name),
                      block.best !== undefined &&
                          html(
                              'span', {class: 'faint'},
                              ` ${counted(block.best, 'cycle')}; list ${block.greedy}, as written ${
                                  block.as_written}`)),
                  timetable(
                      block.schedule, each => html('span', {class: culprits.has(key(each)) && 'bad'}, cite(each)))))));
}

/**
 * @param {string} title
 * @param {Overlap} overlap
 */
function kernelPanel(title, overlap) {
  const cycles =
      Array.from({length: overlap.interval ?? 0}, (_, i) => overlap.kernel.filter(each => each.cycle === i + 1));
  const draw = (/** @type {Instruction & {stage?: number}} */ {text, stage = 1}) =>
      html('code', {}, html('span', {style: `color: ${hue(stage - 1)}`}, `stage ${stage} `), text);
  return panel(
      `Initiation interval ${overlap.interval ?? 'not found'}, ${title}`, html('p', {}, overlap.limit),
      timetable(cycles, draw));
}

start((/** @type {Study} */ study, main) => {
  const tone = {violated: 'bad', incomplete: 'warning', 'near-optimal': 'warning'}[study.verdict] ?? 'good';
  const {violations, modulo} = study;
  fill(main, {}, [
    html(
        'h1', {}, study.verdict !== 'analysed' && html('span', {class: `badge ${tone}`}, study.verdict),
        study.headline),
    html(
        'div', {class: 'faint'},
        [`${study.file} on ${study.description}`, ...study.notes].map(note => html('p', {}, note)),
        study.warnings.map(warning => html('p', {class: 'warning'}, `line ${warning.line}: ${warning.message}`))),
    violations && violations.length > 0 && panel('Hazards', hazardTable(violations)),
    study.blocks && schedulePanel(study.blocks, violations ?? []),
    modulo &&
        [
          kernelPanel('with registers renamed freely', modulo.renamed),
          kernelPanel('with the registers as they are', modulo.unrenamed)
        ],
    study.reordered && runPanel('Reordered, with interlocks', study, study.reordered),
    !violations && runPanel('As written', study, study),
    !violations && study.hazards_if_taken.length > 0 &&
        panel('As written, if a branch is taken', hazardTable(study.hazards_if_taken)),
    !violations && study.nanoseconds && designsPanel(study.nanoseconds),
    study.assembly && panel('Assembly', html('pre', {}, study.assembly)),
  ]);
});
