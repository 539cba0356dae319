// The page of `weft litmus`: the list of tests, and for one of them its witness, final states and source.
'use strict';

/**
 * @typedef {object} Result
 * @property {string} file
 * @property {string} name
 * @property {string} model
 * @property {string} condition
 * @property {string} observation
 * @property {string} source
 * @property {number} threads
 * @property {number} meeting
 * @property {string[]} names
 * @property {{values: string[], asked: boolean, weak: boolean}[]} states
 * @property {{account: string}} [race]
 * @property {{title: string, steps: Step[], state: string}} [witness]
 * @property {{title: string, changes: {thread: number, line: number, instruction: string, account: string}[]}} [fences]
 */

/**
 * @typedef {{results: Result[], errors?: {file: string, line: number, message: string}[], unfinished?: string[]}}
 * Tests
 */

/** @param {Result} result */
function toneOf(result) {
  return result.states.some((state) => state.asked) ? 'warning' : 'good';
}

/** @param {Result} result */
function drawStates(result) {
  const asked = result.condition.startsWith('forall') ? 'fails the condition' : 'the outcome';
  return html(
      'table', {}, html('tr', {}, result.names.map((name) => html('th', {class: 'number mono'}, name)), html('th')),
      result.states.map(
          (state) => html(
              'tr', {class: state.asked && 'asked'},
              state.values.map((value) => html('td', {class: 'number mono'}, value)), html('td', {class: 'faint'}, [
                state.asked && asked, state.weak && 'no interleaving gives it'
              ].filter(Boolean).join('; ')))));
}

/** @param {Result} result */
function drawTest(result) {
  const {witness, fences, race} = result;
  const changed = new Set(fences?.changes.map((change) => change.line));
  return html(
      'div', {class: 'test'},
      html(
          'h1', {}, html('span', {class: `badge ${toneOf(result)}`}, result.observation),
          race && html('span', {class: 'badge bad'}, 'undefined'), `${result.name} under ${result.model}`),
      html(
          'p', {}, html('code', {}, result.condition),
          `: true in ${result.meeting} of ${counted(result.states.length, 'final state')}`),
      race && html('p', {class: 'bad'}, race.account),
      witness &&
          panel(
              witness.title, drawRun(witness.steps, result.threads),
              html('p', {}, 'It ends with ', html('code', {}, witness.state)), drawLegend(witness.steps)),
      fences &&
          panel(
              fences.title,
              fences.changes.map(
                  (change) => html(
                      'p', {}, `P${change.thread}, line ${change.line}: ${change.account} `,
                      html('code', {}, change.instruction)))),
      html(
          'div', {class: 'side-by-side'}, panel('Final states', drawStates(result)),
          panel(
              'Source', html('p', {class: 'faint'}, result.file),
              html(
                  'pre', {class: 'source'},
                  result.source.trimEnd().split(/\r?\n/).map(
                      (line, i) => html('span', {class: changed.has(i + 1) && 'asked'}, line))))));
}

/** @param {Result[]} results @param {HTMLElement} detail */
function drawList(results, detail) {
  /** @param {number} chosen */
  function show(chosen) {
    rows.forEach((row, i) => row.toggleAttribute('aria-current', i === chosen));
    detail.replaceChildren(drawTest(results[chosen]));
  }
  const rows = results.map(
      (result, i) => html(
          'tr', {click: () => show(i)}, html('td', {class: toneOf(result)}, result.observation),
          html('td', {}, html('a', {href: '#'}, result.name)), html('td', {}, result.model),
          html('td', {class: 'number'}, counted(result.states.length, 'state')),
          html('td', {class: 'bad'}, result.race && 'data race'), html('td', {class: 'faint'}, result.file)));
  show(0);
  return html('section', {class: 'panel tests'}, html('table', {}, html('tbody', {}, rows)));
}

start((/** @type {Tests} */ {results, errors = [], unfinished = []}, main) => {
  if (results.length === 1) {
    main.append(drawTest(results[0]));
  } else if (results.length > 1) {
    const detail = html('div');
    main.append(html('h1', {}, counted(results.length, 'litmus test')), drawList(results, detail), detail);
  }
  if (errors.length > 0)
    main.append(panel(
        'Refused',
        errors.map(({file, line, message}) => html('p', {}, `${file}${line ? `:${line}` : ''}: ${message}`))));
  if (unfinished.length > 0)
    main.append(panel('Incomplete: a limit came first', unfinished.map((file) => html('p', {}, file))));
});
