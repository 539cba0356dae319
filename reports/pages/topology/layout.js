// Where the nodes of a network go, in units of the distance between neighbours.
'use strict';

/** @typedef {[number, number]} Point */
/**
 * @typedef {object} Graph
 * @property {string[]} names
 * @property {[number, number][]} links
 * @property {number[]} terminals
 * @property {boolean} one_way
 * @property {string} shape
 * @property {number[]} sides
 */

/**
 * Dimensions run across and down by turns, each of blocks of those before it.
 * @param {number} node
 * @param {number[]} sides
 */
function gridPoint(node, sides) {
  const point = /** @type {Point} */ ([0, 0]);
  const pitch = [1, 1];
  sides.forEach((side, dimension) => {
    const axis = dimension % 2;
    point[axis] += node % side * pitch[axis];
    pitch[axis] = pitch[axis] * side + 0.5;
    node = Math.floor(node / side);
  });
  return point;
}

/**
 * @param {number} i
 * @param {number} count
 * @returns {Point}
 */
function circlePoint(i, count, radius = Math.max(1.2, count / 6)) {
  const angle = 2 * Math.PI * i / count;
  return [radius * Math.sin(angle), -radius * Math.cos(angle)];
}

/**
 * @param {number} node numbered level by level
 * @param {number} count
 * @returns {Point}
 */
function treePoint(node, count) {
  const level = 31 - Math.clz32(node + 1);
  const width = (count + 1) / 2;
  return [(node + 1.5 - 2 ** level) * width / 2 ** level, level * Math.max(1, width / 16)];
}

/**
 * A small circle at each corner of a hypercube.
 * @param {number} node
 * @param {number} k
 * @returns {Point}
 */
function cyclesPoint(node, k) {
  const [x, y] = gridPoint(Math.floor(node / k), Array(k).fill(2));
  const [dx, dy] = circlePoint(node % k + 0.3, k, k / 6);
  return [(1 + k / 3) * x + dx, (1 + k / 3) * y + dy];
}

/**
 * @param {number[][]} neighbours
 * @param {number} root
 */
function distancesFrom(neighbours, root) {
  const distances = new Int16Array(neighbours.length).fill(-1);
  distances[root] = 0;
  const order = [root];
  for (const node of order) {
    for (const next of neighbours[node]) {
      if (distances[next] < 0) distances[next] = distances[node] + 1, order.push(next);
    }
  }
  return distances;
}

/**
 * Pulls pairs of nodes toward their distance in the graph, ever more gently: stress by stochastic gradient descent.
 * @param {Graph} graph
 */
function stressPoints({names, links}) {
  const neighbours = names.map(() => /** @type {number[]} */ ([]));
  for (const [a, b] of links) neighbours[a].push(b), neighbours[b].push(a);
  const distances = names.map((_, node) => distancesFrom(neighbours, node));
  const points = names.map((_, node) => circlePoint(node, names.length));
  let seed = 1;
  const pick = () => (seed = seed * 48271 % 2147483647) % names.length;
  const pulls = Math.min(60 * names.length ** 2, 1e7);
  for (let i = 0; i < pulls; ++i) {
    const [a, b] = [pick(), pick()];
    if (a === b) continue;
    const wanted = distances[a][b] < 0 ? 3 : distances[a][b];
    const [dx, dy] = [points[a][0] - points[b][0], points[a][1] - points[b][1]];
    const rate = Math.min(1, 1000 * 1e-5 ** (i / pulls) / wanted ** 2);
    const share = rate * (1 - wanted / (Math.hypot(dx, dy) || 1)) / 2;
    points[a] = [points[a][0] - share * dx, points[a][1] - share * dy];
    points[b] = [points[b][0] + share * dx, points[b][1] + share * dy];
  }
  // Shortest paths seldom run straight, so neighbours end up closer than they should.
  return points.map(([x, y]) => /** @type {Point} */ ([1.7 * x, 1.7 * y]));
}

/**
 * @param {Graph} graph
 * @returns {Point[]}
 */
function layOut(graph) {
  const count = graph.names.length;
  const each = (/** @type {(node: number) => Point} */ place) => graph.names.map((_, node) => place(node));
  switch (graph.shape) {
    case 'grid': return each(node => gridPoint(node, graph.sides));
    case 'circle': return each(node => circlePoint(node, count));
    case 'star': return each(node => node === 0 ? [0, 0] : circlePoint(node, count - 1));
    case 'tree': return each(node => treePoint(node, count));
    case 'cycles': {
      let k = 3;
      while (k * 2 ** k < count) ++k;
      return each(node => cyclesPoint(node, k));
    }
    default: return stressPoints(graph);
  }
}
