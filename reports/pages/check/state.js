// The state after a step, as a tree.

/**
 * @param {Tree[]} trees
 * @param {string} prefix
 * @returns {[path: string, value: string][]}
 */
function leavesOf(trees, prefix = '') {
  return trees.flatMap(
      ([name, value]) => typeof value === 'string' ? [[prefix + name, value]] : leavesOf(value, prefix + name));
}

/**
 * A copy in which one tree is replaced. It shares all the others.
 * @param {Tree[]} trees
 * @param {number[]} positions
 * @param {Tree} tree
 * @returns {Tree[]}
 */
function edited(trees, [position, ...deeper], tree) {
  const copy = trees.slice();
  copy[position] =
      deeper.length ? [trees[position][0], edited(/** @type {Tree[]} */ (trees[position][1]), deeper, tree)] : tree;
  return copy;
}

/**
 * Gives each step its whole state.
 * @param {Trace} trace
 */
function restoreStates({steps}) {
  /** @type {Tree[]} */
  let state = [];
  for (const step of steps) {
    for (const [positions, tree] of step.edits ?? []) state = tree ? edited(state, positions, tree) : [];
    step.state = step.edits && state;
  }
}

/**
 * Is one the other, or a part of it?
 * @param {string} a
 * @param {string} b
 * @returns {boolean}
 */
function overlaps(a, b) {
  return a.length > b.length ? overlaps(b, a) : b.startsWith(a) && /^$|^[.[]/.test(b.slice(a.length));
}

/**
 * @param {Trace} trace
 * @returns {View}
 */
function stateView(trace) {
  const heading = html('h2');
  const pane = html('div', {class: 'pane mono'});
  /** @type {Set<string>} The paths that the reader has closed. */
  const closed = new Set();
  /** @type {Map<string, string>} */
  let before = new Map();
  /** @type {string[]} */
  let evidence = [];

  /**
   * @param {string} label
   * @param {string} path
   * @param {string} value
   */
  function leaf(label, path, value) {
    const old = before.get(path) ?? value;
    const isEmptyChannel = /^(\[\]|\{\})$/.test(value) && trace.quiet.some(name => overlaps(name, path));
    if (isEmptyChannel && old === value) return undefined;
    const isChanged = old !== value || trace.reshapes && before.size > 0 && !before.has(path);
    const marks = [isChanged && 'changed', evidence.some(read => overlaps(read, path)) && 'evidence'];
    return html(
        'span', {class: ['leaf', ...marks.filter(Boolean)].join(' '), 'data-path': path},
        html('span', {class: 'faint'}, label), ' ', old !== value && [html('del', {}, old), ' '],
        html('span', {class: value === 'undefined' ? 'value faint' : 'value'}, value));
  }

  /**
   * An array of records is listed as its elements, `Site[0]`, and a channel by its whole path.
   * @param {Tree[]} trees
   * @param {string} prefix  of their paths
   * @param {string} lead  of their labels
   * @returns {HTMLElement[]}
   */
  function branches(trees, prefix, lead = '') {
    return trees.flatMap(([name, value]) => {
      const path = prefix + name;
      const label = (lead + name).replace(/^\./, '');
      if (typeof value === 'string') return leaf(label, path, value) ?? [];
      const isFlat = value.every(
          ([key, part]) => key.startsWith('[') &&
              (typeof part !== 'string' || lead !== '' && trace.quiet.some(each => overlaps(each, path))));
      const isQuiet = trace.quiet.includes(path);
      if (isFlat && !isQuiet) return branches(value, path, label || name);
      const parts = branches(value, path, isQuiet ? ' ' : '');
      if (parts.length === 0) return [];
      const lane = trace.lanes.indexOf(path);
      /** @type {HTMLDetailsElement} */
      const group = html(
          'details', {open: !closed.has(path), toggle: () => group.open ? closed.delete(path) : closed.add(path)},
          html('summary', {class: lane >= 0 && `hue-${lane % 8}`}, label), html('div', {}, parts));
      return [group];
    });
  }

  return {
    element: html('section', {id: 'state', class: 'panel'}, heading, pane),
    show(step) {
      const state = trace.steps[step].state;
      const earlier = trace.steps[step - 1]?.state ?? [];
      before = new Map(leavesOf(earlier));
      evidence = step + 1 === trace.steps.length && trace.flaw ? trace.flaw.evidence : [];
      heading.replaceChildren(html(
          'span', {}, `State ${state ? 'after' : 'before'} step ${step}`,
          state && step > 0 && html('span', {class: 'key changed'}, 'changed'),
          evidence.length > 0 && html('span', {class: 'key evidence'}, 'evidence')));
      pane.replaceChildren(html('div', {}, branches(state ?? earlier, '')));
      const first = pane.querySelector('.changed') ?? pane.querySelector('.evidence');
      if (first) reveal(pane, first);
    },
  };
}
