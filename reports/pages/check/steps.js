// The steps of a trace: a chart if there are actors, and otherwise a table of changes.

/**
 * @param {Shape} shape
 * @returns {SVGElement}
 */
function drawShape([tag, attributes, ...children]) {
  return svg(tag, attributes, children.map(child => typeof child === 'string' ? child : drawShape(child)));
}

/**
 * @param {Chart} chart
 * @param {(step: number) => void} choose
 * @returns {View}
 */
function chartView({head, body, rows}, choose) {
  const picture = drawShape(body);
  const cursor = svg('rect', {class: 'cursor', width: '100%', rx: 5});
  const future = svg('rect', {class: 'future', width: '100%', height: '100%'});
  const targets = rows.map(
      ([y, height], step) =>
          svg('rect', {class: 'row', 'data-step': step, y, height, width: '100%', click: () => choose(step)}));
  picture.prepend(cursor);
  picture.append(future, svg('g', {}, targets));
  const sheet = html('div', {class: 'sheet'}, drawShape(head), picture);
  const element = html('div', {id: 'chart', class: 'pane'}, sheet);
  // It shrinks to be seen whole, but not so far that it cannot be read.
  const fit = () => {
    const [least, most] = [0.72, 1.3];
    const width = Number(body[1].width);
    const whole = (element.clientHeight - 2) / (Number(head[1].height) + Number(body[1].height));
    const scale = Math.min(element.clientWidth / width, whole >= least ? whole : 1, most);
    sheet.style.width = `${Math.floor(width * Math.max(scale, least))}px`;
  };
  new ResizeObserver(fit).observe(element);
  const flights = [...picture.querySelectorAll('.flight')];
  return {
    element,
    show(step) {
      if (!sheet.style.width) fit();
      const [y, height] = rows[step];
      fill(cursor, {y, height}, []);
      fill(future, {y: y + height, visibility: step + 1 < rows.length ? 'visible' : 'hidden'}, []);
      for (const flight of flights) {
        const ends = [flight.getAttribute('data-sent'), flight.getAttribute('data-ended')];
        flight.classList.toggle('current', ends.includes(String(step)));
      }
      if (step + 1 === rows.length) element.scrollTop = element.scrollHeight;
      reveal(element, cursor);
    },
  };
}

/**
 * @param {Trace} trace
 * @param {(step: number) => void} choose
 * @returns {View}
 */
function tableView({steps, loop, flaw}, choose) {
  /** @type {Map<string, number>} For each variable that explains the failure, the last step to change it. */
  const lastSet = new Map();
  const pathOf = (/** @type {string} */ change) => change.split(/ [-+]?= /)[0];
  steps.forEach(({changes}, step) => {
    for (const path of changes.map(pathOf)) {
      if (flaw?.evidence.some(read => overlaps(read, path))) lastSet.set(path, step);
    }
  });
  const table = html('table', {}, html('tr', {}, ['', 'rule', 'changes'].map(title => html('th', {}, title))));
  const rows = steps.map(({title, changes, remarks, output, state}, step) => {
    const repeats = loop !== undefined && step > loop;
    const effects = html(
        'td', {},
        changes.map(
            change =>
                html('span', {class: lastSet.get(pathOf(change)) === step ? 'change evidence' : 'change'}, change)),
        [...remarks, output].filter(Boolean).map(remark => html('span', {class: 'remark faint'}, remark)),
        !state && html('b', {class: 'bad'}, 'fails'));
    if (step - 1 === loop)
      table.append(html('tr', {class: 'loop'}, html('th', {class: 'warning', colspan: 3}, '↻ repeats for ever')));
    return table.appendChild(html(
        'tr', {class: repeats ? 'row loop' : 'row', 'data-step': step, click: () => choose(step)},
        html('td', {class: 'number faint'}, step), html('td', {class: 'rule'}, html('div', {}, title)), effects));
  });
  const element = html('div', {id: 'table', class: 'pane mono'}, table);
  let current = rows[0];
  return {
    element,
    show(step) {
      current.removeAttribute('aria-current');
      current = rows[step];
      current.setAttribute('aria-current', 'step');
      reveal(element, current);
    },
  };
}
