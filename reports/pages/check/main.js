// The verdict, and the choice of a trace. The address keeps the choice, so a link can name a step.

/** @param {string} verdict */
function toneOf(verdict) {
  return {violated: 'bad', incomplete: 'warning'}[verdict] ?? 'good';
}

/** @param {string} path */
function baseName(path) {
  return path.slice(path.lastIndexOf('/') + 1);
}

/**
 * @param {Property} property
 * @param {boolean} chosen
 * @param {(trace: number) => void} open
 * @param {string} text
 */
function propertyChip({verdict, trace}, chosen, open, text) {
  const look = `property ${toneOf(verdict)}`;
  if (trace === undefined) return html('span', {class: look}, text);
  return html('button', {class: look, 'aria-pressed': String(chosen), click: () => open(trace)}, text);
}

/**
 * @param {CheckData} data
 * @param {{check: number, trace: number}} choice
 * @param {(check: number, trace: number) => void} open
 */
function comparison({model, checks}, choice, open) {
  const titles = [...new Set(checks.flatMap(check => check.properties.map(property => property.title)))];
  const rows = checks.map((check, row) => {
    const cells = titles.map(title => {
      const property = check.properties.find(each => each.title === title);
      if (!property) return html('td', {class: 'faint'}, '–');
      const chosen = row === choice.check && property.trace === choice.trace;
      return html('td', {}, propertyChip(property, chosen, trace => open(row, trace), property.standing));
    });
    const name = html('button', {class: 'link mono', click: () => open(row, 0)}, check.variant);
    return html('tr', {}, html('th', {scope: 'row'}, name), cells, html('td', {class: 'faint'}, check.effort));
  });
  const head = html('tr', {}, ['variant', ...titles, ''].map(title => html('th', {scope: 'col'}, title)));
  return [
    html('h1', {}, baseName(model), html('span', {class: 'where'}, counted(checks.length, 'variant'))),
    html('section', {id: 'comparison', class: 'panel'}, html('table', {}, head, rows)),
  ];
}

/**
 * @param {CheckData} data
 * @param {Check} check
 * @param {number} chosen
 * @param {(trace: number) => void} open
 */
function verdict({model, compares}, check, chosen, open) {
  const trace = check.traces[chosen];
  const flaw = trace?.flaw;
  const where = flaw?.place.line ? `${baseName(flaw.place.file)}:${flaw.place.line}` : baseName(model);
  // The last of the circumstances is about the first trace.
  const circumstances = chosen === 0 ? check.circumstances : check.circumstances.slice(0, -1);
  const isInformative = (/** @type {Property} */ each) =>
      each.verdict !== 'incomplete' || each.vacuous || check.traces.length > 1;
  const properties =
      check.properties.filter(isInformative)
          .map(each => propertyChip(each, each.trace === chosen, open, `${each.title}: ${each.standing}`));
  return html(
      'header', {id: 'verdict'},
      html(
          'h1', {}, html('span', {class: `badge ${toneOf(check.verdict)}`}, check.headline), flaw?.subject,
          html('span', {class: flaw && 'where'}, where)),
      html('p', {class: 'faint'}, [...circumstances, check.effort].join(' · ')),
      check.provisos.length > 0 && html('p', {id: 'provisos', class: 'faint'}, check.provisos.join(' · ')),
      !compares && properties.length > (flaw ? 1 : 0) && html('p', {id: 'properties'}, properties),
      flaw && html('pre', {id: 'reason'}, flaw.message));
}

start((/** @type {CheckData} */ data, main) => {
  /** @type {Player|undefined} */
  let player;

  function draw() {
    const address = new URLSearchParams(location.hash.slice(1));
    const firstFailing = data.checks.findIndex(check => check.traces.length > 0);
    const numbered = (/** @type {string} */ key, /** @type {unknown[]} */ list, /** @type {number} */ otherwise) => {
      const number = Number(address.get(key) ?? NaN);
      return number in list ? number : otherwise;
    };
    const checkNumber = numbered('check', data.checks, Math.max(firstFailing, 0));
    const check = data.checks[checkNumber];
    const choice = {check: checkNumber, trace: numbered('trace', check.traces, 0)};
    const open = (/** @type {number} */ check, /** @type {number} */ trace) => {
      location.hash = `check=${check}&trace=${trace}`;
    };
    const remember = (/** @type {number} */ step) =>
        history.replaceState(null, '', `#check=${choice.check}&trace=${choice.trace}&step=${step}`);

    const trace = check.traces[choice.trace];
    if (trace) restoreStates(trace);
    player = trace?.steps.length ? new Player(trace, data.sources, remember) : undefined;
    const header = verdict(data, check, choice.trace, trace => open(choice.check, trace));
    main.replaceChildren(
        ...data.compares ? comparison(data, choice, open) : [],
        html('div', {id: 'screen', class: player && 'full'}, header, player?.element), ...tallies(check, trace));
    player?.show(numbered('step', trace.steps, trace.steps.length - 1));
  }

  addEventListener('hashchange', () => {
    draw();
    if (data.compares) document.getElementById('screen')?.scrollIntoView({block: 'nearest'});
  });
  addEventListener('keydown', event => player?.press(event));
  draw();
});
