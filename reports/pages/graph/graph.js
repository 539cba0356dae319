// A state graph in layers, one for each depth. Choosing a state shows its values and its steps.

/** @typedef {{depth: number, complete: boolean, failures: string[], values: string[]}} GraphNode */
/** @typedef {{from: number, to: number, label: string}} GraphEdge */
/** @typedef {{title: string, complete: boolean, nodes: GraphNode[], edges: GraphEdge[]}} GraphData */
/** @typedef {{x: number, y: number}} Point */

const radius = 13;
const pitch = {
  x: 46,
  y: 70
};

/**
 * Within a layer, states are sorted by the mean position of their parents, which keeps most edges apart.
 * @param {GraphData} graph
 */
function layOut({nodes, edges}) {
  /** @type {number[][]} */
  const layers = [];
  nodes.forEach(({depth}, i) => (layers[depth] ??= []).push(i));
  const parents = nodes.map(() => /** @type {number[]} */ ([]));
  for (const {from, to} of edges) {
    if (nodes[from].depth < nodes[to].depth) parents[to].push(from);
  }
  const width = (layers.reduce((most, layer) => Math.max(most, layer.length), 0) + 2) * pitch.x;
  /** @type {Point[]} */
  const points = [];
  layers.forEach((layer, depth) => {
    const centre = (/** @type {number} */ i) => parents[i].reduce((sum, p) => sum + points[p].x / parents[i].length, 0);
    layer.sort((a, b) => centre(a) - centre(b));
    layer.forEach(
        (i, k) => points[i] = {x: width / 2 + (k - (layer.length - 1) / 2) * pitch.x, y: (depth + 0.5) * pitch.y});
  });
  return {points, width, height: layers.length * pitch.y};
}

/**
 * Straight to the next layer, and in a bow to any other.
 * @param {Point} a
 * @param {Point} b
 */
function curve(a, b) {
  if (a === b) return `M${a.x + radius} ${a.y - 4}c24 -16 24 24 2 9`;
  const length = Math.hypot(b.x - a.x, b.y - a.y);
  const bow = b.y > a.y ? 0 : Math.min(0.35, 90 / length);
  const via = {x: (a.x + b.x) / 2 - (b.y - a.y) * bow, y: (a.y + b.y) / 2 + (b.x - a.x) * bow};
  const short = (radius + 2) / Math.hypot(b.x - via.x, b.y - via.y);
  return `M${a.x} ${a.y}Q${via.x} ${via.y} ${b.x + (via.x - b.x) * short} ${b.y + (via.y - b.y) * short}`;
}

start((/** @type {GraphData} */ graph, main) => {
  const {nodes, edges} = graph;
  const {points, width, height} = layOut(graph);
  const lines = edges.map(
      ({from, to, label}) => svg('path', {class: 'edge', d: curve(points[from], points[to])}, svg('title', {}, label)));
  const dots = nodes.map(({failures, complete}, i) => {
    const look = ['node', failures.length > 0 && 'failing', !complete && 'cut'].filter(Boolean).join(' ');
    return svg(
        'g',
        {class: look, 'data-state': i, transform: `translate(${points[i].x} ${points[i].y})`, click: () => choose(i)},
        svg('circle', {r: radius}), svg('text', {y: 3.5}, i));
  });
  const arrow = svg(
      'marker',
      {id: 'arrow', markerWidth: 8, markerHeight: 8, refX: 7, refY: 4, orient: 'auto', markerUnits: 'userSpaceOnUse'},
      svg('path', {d: 'M0 1L8 4L0 7z', fill: 'context-stroke'}));
  const details = html('aside', {class: 'panel'});

  /** @param {number} chosen */
  function choose(chosen) {
    dots.forEach((dot, i) => dot.classList.toggle('chosen', i === chosen));
    dots[chosen].scrollIntoView({block: 'nearest', inline: 'nearest'});
    edges.forEach(({from}, i) => lines[i].classList.toggle('chosen', from === chosen));
    const steps = (/** @type {'from'|'to'} */ near, /** @type {'from'|'to'} */ far, /** @type {string} */ sign) =>
        edges.filter(edge => edge[near] === chosen)
            .map(
                edge => html(
                    'button', {class: `mono ${near}`, click: () => choose(edge[far])},
                    `${sign} ${edge[far]}  ${edge.label}`));
    const {failures, values, complete} = nodes[chosen];
    details.replaceChildren(html(
        'div', {}, html('h2', {}, `State ${chosen}`), failures.map(name => html('p', {class: 'bad'}, `fails: ${name}`)),
        html('pre', {}, values.join('\n')), html('h2', {}, 'Steps from it'), steps('from', 'to', '→'),
        !complete && html('p', {class: 'warning'}, 'Some lead to states that are not drawn.'),
        html('h2', {}, 'Steps to it'), steps('to', 'from', '←')));
  }

  main.append(
      html(
          'h1', {}, !graph.complete && html('span', {class: 'badge warning'}, 'incomplete'), graph.title,
          html('span', {class: 'faint size'}, `${counted(nodes.length, 'state')}, ${counted(edges.length, 'step')}`)),
      html(
          'div', {id: 'graph'}, html('section', {class: 'panel'}, svg('svg', {width, height}, arrow, lines, dots)),
          details));
  if (nodes.length > 0) choose(Math.max(nodes.findIndex(node => node.failures.length > 0), 0));
});
