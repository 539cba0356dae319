// The model's text, with the line of the step.

const weftTokens =
    /(\/\/.*)|\b(and|assert|atomic|await|break|broadcast|choose|const|constraint|continue|durable|else|enum|expect|final|fn|for|from|ghost|if|implies|import|in|init|invariant|is|let|liveness|lock|loop|match|message|network|node|not|on|optional|or|param|possible|reachable|return|rule|send|struct|thread|to|type|var|variant|when|while)\b/g;
const murphiTokens =
    /(--.*)|\b(alias|array|assert|begin|case|choose|clear|const|do|else|elsif|end\w*|enum|error|exists|for|forall|function|if|invariant|of|procedure|record|return|rule|ruleset|scalarset|startstate|switch|then|type|undefine|var|while)\b/gi;
const tlaTokens =
    /(\\\*.*|\(\*.*?\*\))|\b(ASSUME|CASE|CHOOSE|CONSTANTS?|DOMAIN|ELSE|ENABLED|EXCEPT|EXTENDS|IF|IN|INSTANCE|LAMBDA|LET|LOCAL|MODULE|OTHER|RECURSIVE|SUBSET|THEN|THEOREM|UNCHANGED|UNION|VARIABLES?|WITH)\b/g;

/** @param {string} file */
function tokensOf(file) {
  if (/\.(tla|cfg)$/i.test(file)) return tlaTokens;
  return /\.weft$/i.test(file) ? weftTokens : murphiTokens;
}

/**
 * @param {string} line
 * @param {RegExp} tokens
 */
function coloured(line, tokens) {
  // Splitting by two groups gives plain text, a comment and a keyword in turn.
  return line.split(tokens).map(
      (text, i) => text && i % 3 ? html('span', {class: i % 3 === 1 ? 'faint' : 'keyword'}, text) : text);
}

/**
 * @param {Trace} trace
 * @param {Record<string, string>} sources
 * @returns {View}
 */
function sourceView(trace, sources) {
  const name = html('span', {class: 'file'});
  const pane = html('div', {class: 'pane mono'});
  /** @type {string|undefined} */
  let shownFile;
  /** @type {HTMLElement[]} */
  let lines = [];

  /** @param {string} file */
  function load(file) {
    shownFile = file;
    const tokens = tokensOf(file);
    const listing = html('div', {class: 'listing'});
    lines = sources[file]
                .replace(/\r?\n$/, '')
                .split(/\r?\n/)
                .map(
                    (text, i) => listing.appendChild(
                        html('div', {'data-line': i + 1}, html('code', {}, coloured(text, tokens)))));
    name.textContent = baseName(file);
    pane.replaceChildren(listing);
  }

  /** @param {Place|undefined} place */
  function lineAt(place) {
    return place?.file === shownFile ? lines[(place?.line ?? 0) - 1] : undefined;
  }

  /**
   * @param {number} step
   * @param {Place} focus
   */
  function mark(step, focus) {
    if (focus.file !== shownFile && focus.file in sources) load(focus.file);
    for (const old of pane.querySelectorAll('.tag')) old.remove();
    for (const old of pane.querySelectorAll('.current, .culprit')) old.removeAttribute('class');
    lineAt(trace.steps[step].place)?.classList.add('current');
    if (step + 1 === trace.steps.length) {
      for (const place of [trace.flaw?.place, trace.flaw?.clause]) lineAt(place)?.classList.add('culprit');
    }
    for (const {actor, place} of trace.steps[step].threads) {
      const lane = trace.lanes.indexOf(actor);
      lineAt(place)?.append(html('span', {class: `tag badge hue-${lane % 8}`, title: 'is here after the step'}, actor));
    }
    const line = lineAt(focus);
    if (line) reveal(pane, line);
  }

  return {
    element: html('section', {id: 'source', class: 'panel'}, html('h2', {}, 'Source ', name), pane),
    show(step) {
      // At the end of a trace the property matters more than the step, unless it is about where threads stand.
      const {place, threads} = trace.steps[step];
      const isEnd = step + 1 === trace.steps.length && threads.length === 0;
      mark(step, isEnd && trace.flaw?.place.line ? trace.flaw.place : place);
    },
  };
}
