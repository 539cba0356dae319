// Stepping through one trace.

/**
 * Scrolls a pane, and never the page, so that a stretch of its content is in sight.
 * @param {HTMLElement} pane
 * @param {Element} element
 */
function reveal(pane, element) {
  const margin = Math.min(72, pane.clientHeight / 4);
  const outer = pane.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  if (inner.top < outer.top + margin || inner.bottom > outer.bottom - margin / 2)
    pane.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
}

class Player {
  /**
   * @param {Trace} trace
   * @param {Record<string, string>} sources
   * @param {(step: number) => void} remember
   */
  constructor(trace, sources, remember) {
    this.trace = trace;
    this.remember = remember;
    this.last = trace.steps.length - 1;
    this.step = this.last;
    const choose = (/** @type {number} */ step) => this.choose(step);
    const steps = trace.chart ? chartView(trace.chart, choose) : tableView(trace, choose);
    const state = stateView(trace);
    const source = sourceView(trace, sources);
    this.views = [steps, state, source];

    this.position = html('span', {id: 'position', class: 'number'});
    this.caption = html('span', {id: 'caption', class: 'mono', 'aria-live': 'polite'});
    const button = (/** @type {string} */ id, /** @type {string} */ sign, /** @type {string} */ key) => html(
        'button', {id, title: `${id} (${key})`, 'aria-label': id, click: () => this.choose(this.target(key) ?? 0)},
        sign);
    const controls = html(
        'nav', {}, button('first', '⇤', 'Home'), button('previous', '←', 'ArrowLeft'),
        button('next', '→', 'ArrowRight'), button('last', '⇥', 'End'), this.position, this.caption);
    this.element = html(
        'div', {id: 'player'}, html('section', {id: 'steps', class: 'panel'}, controls, steps.element),
        html('aside', {}, state.element, source.element));
  }

  /**
   * The step that a key leads to. From the end of a loop, the run goes round again.
   * @param {string} key
   */
  target(key) {
    const loops = this.trace.loop !== undefined && this.trace.loop < this.last && this.step === this.last;
    const next = loops ? (this.trace.loop ?? 0) + 1 : this.step + 1;
    const previous = this.step - 1;
    return {
      ArrowRight: next,
      j: next,
      ArrowDown: next,
      ArrowLeft: previous,
      k: previous,
      ArrowUp: previous,
      Home: 0,
      End: this.last
    }[key];
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const step = this.target(event.key);
    if (step === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.choose(step);
  }

  /** @param {number} step */
  choose(step) {
    this.show(Math.max(0, Math.min(step, this.last)));
    this.remember(this.step);
  }

  /** @param {number} step */
  show(step) {
    this.step = step;
    const {actor, title, state} = this.trace.steps[step];
    const lane = this.trace.lanes.indexOf(actor);
    const repeats = this.trace.loop !== undefined && step > this.trace.loop;
    this.position.textContent = `step ${step} of ${this.last}`;
    this.caption.replaceChildren(html(
        'span', {}, actor && html('b', {class: lane >= 0 && `hue-${lane % 8}`}, actor, ' '), title,
        !state && html('b', {class: 'bad'}, ' fails'), repeats && html('b', {class: 'warning'}, ' in the loop')));
    for (const view of this.views) view.show(step);
  }
}
