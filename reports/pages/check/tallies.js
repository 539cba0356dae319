// What the search counted.

/**
 * @param {number} share  from 0 to 1
 */
function bar(share) {
  return html('td', {class: 'bar'}, html('div', {style: `width: ${100 * share}%`}));
}

/**
 * @param {string} id
 * @param {string} title
 * @param {string[]} columns
 * @param {HTMLElement[]} rows
 */
function tally(id, title, columns, rows) {
  const head = html('tr', {}, columns.map((column, i) => html('th', {class: i > 0 && 'number'}, column)));
  return html('section', {id, class: 'panel tally'}, html('h2', {}, title), html('table', {}, head, rows));
}

/** @param {number|string} count */
function numberCell(count) {
  return html('td', {class: 'number'}, count.toLocaleString('en'));
}

/**
 * @param {Check} check
 * @param {Trace|undefined} trace
 */
function tallies({rules, variables = []}, trace) {
  const sections = [];
  if (rules.length > 0) {
    const most = rules.reduce((most, rule) => Math.max(most, rule.steps), 1);
    const rows = rules.map(({name, place, steps}) => {
      const uses =
          trace?.steps.slice(1).filter(step => name.endsWith(step.rule) && step.place.line === place.line).length;
      return html(
          'tr', {class: steps === 0 && 'warning'}, html('td', {class: 'mono'}, name), numberCell(String(place.line)),
          trace && numberCell(uses || ''), numberCell(steps), bar(steps / most));
    });
    const taken = rules.filter(rule => rule.steps > 0).length;
    const columns = ['rule', 'line', ...trace ? ['in this trace'] : [], 'steps', ''];
    sections.push(tally(
        'coverage', `Rule coverage: ${taken} of ${rules.length} changed a state that was explored`, columns, rows));
  }
  if (variables.length > 0) {
    const rows = variables.map(
        ({name, values, growing, grown_by, factor}) => html(
            'tr', {},
            html(
                'td', {class: 'mono'}, name,
                growing && html('span', {class: 'warning'}, ' growing ', grown_by.join(', '))),
            numberCell(values), numberCell(factor.toFixed(1)), bar(factor / variables[0].factor)));
    sections.push(tally('variables', 'Variables', ['variable', 'values', 'multiplies the states by', ''], rows));
  }
  return sections;
}
