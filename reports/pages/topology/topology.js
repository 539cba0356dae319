// The page of `weft topology`.
'use strict';

/** @typedef {{name: string, from: string, to: string, virtual_channel: number}} Channel */
/**
 * @typedef {{source: string, destination: string, passes: Channel[], holds: Channel[], waits_for: Channel[]}} Packet
 */
/**
 * @typedef {object} Analysis
 * @property {string} verdict
 * @property {string} network
 * @property {Graph} graph
 * @property {number} degree
 * @property {number} diameter
 * @property {number} mean_distance
 * @property {string} bisection_text
 * @property {string[]} half
 * @property {{length: number, bandwidth: number}} message
 * @property {Record<string, {mean: number, worst: number}>} latency
 * @property {string} [routing_text]
 * @property {string} [reason]
 * @property {Packet[]} [jam]
 */

const unit = 80;
const radius = 19;

/** The links and nodes of a network as SVG, with the cut or the jam. */
class Drawing {
  /** @param {Analysis} data */
  constructor(data) {
    this.data = data;
    this.graph = data.graph;
    this.numbers = new Map(data.graph.names.map((name, node) => [name, node]));
    const half = new Set(data.half);
    this.side = data.graph.names.map(name => half.has(name));
    this.points = layOut(data.graph).map(([x, y]) => /** @type {Point} */ ([x * unit, y * unit]));
    this.extent = [...this.points];
  }

  /**
   * From rim to rim, and `offset` to the right. In a grid, a link that would run through other nodes bends around them.
   * @param {number} from
   * @param {number} to
   */
  path(from, to, offset = 0, clearance = 0) {
    const [[ax, ay], [bx, by]] = [this.points[from], this.points[to]];
    const length = Math.hypot(bx - ax, by - ay) || 1;
    const [nx, ny] = [(ay - by) / length, (bx - ax) / length];
    const inLine = ['grid', 'cycles'].includes(this.graph.shape) && length > 1.9 * unit;
    const bend = (inLine ? Math.min(0.85 * unit, 36 + length / 10) * (from < to ? -1 : 1) : 0) + 2 * offset;
    const [cx, cy] = [(ax + bx) / 2 + bend * nx, (ay + by) / 2 + bend * ny];
    const rim = (/** @type {number} */ x, /** @type {number} */ y, /** @type {number} */ gap) => {
      const share = (radius + gap) / (Math.hypot(cx - x, cy - y) || 1);
      return `${x + share * (cx - x)} ${y + share * (cy - y)}`;
    };
    const middle = /** @type {Point} */ ([(ax + bx + 2 * cx) / 4, (ay + by + 2 * cy) / 4]);
    this.extent.push(middle);
    return {d: `M${rim(ax, ay, 0)}Q${cx} ${cy} ${rim(bx, by, clearance)}`, middle};
  }

  /** Parallel links are one thicker line. */
  links() {
    const {names, links, one_way} = this.graph;
    /** @type {Map<number, number>} */
    const bundles = new Map();
    for (const link of links) {
      const [from, to] = one_way ? link : [Math.min(...link), Math.max(...link)];
      bundles.set(from * names.length + to, (bundles.get(from * names.length + to) ?? 0) + 1);
    }
    return [...bundles].map(([key, count]) => {
      const [from, to] = [Math.floor(key / names.length), key % names.length];
      const offset = one_way && bundles.has(to * names.length + from) ? 6 : 0;
      return svg(
          'path', {
            class: this.side[from] === this.side[to] ? 'link' : 'link severed',
            d: this.path(from, to, offset, one_way ? 2 : 0).d,
            style: `--width: ${2 * Math.sqrt(count)}`,
            'marker-end': one_way && 'url(#arrow)',
          },
          count > 1 && svg('title', {}, counted(count, 'link')));
    });
  }

  nodes() {
    const terminals = new Set(this.graph.terminals);
    return this.graph.names.map((name, node) => {
      const shape =
          {x: -radius, y: -radius, width: 2 * radius, height: 2 * radius, rx: terminals.has(node) ? radius : 4};
      return svg(
          'g', {class: `node side-${Number(this.side[node])}`, transform: `translate(${this.points[node]})`},
          svg('title', {}, name), svg('rect', shape),
          svg('text', {'font-size': Math.min(13, 54 / Math.min(name.length, 9))},
              name.length > 9 ? `${name.slice(0, 8)}…` : name));
    });
  }

  /**
   * @param {Packet} packet
   * @param {number} index
   */
  packet(packet, index) {
    const parts = packet.holds.map(channel => {
      const [from, to] = [channel.from, channel.to].map(name => this.numbers.get(name) ?? 0);
      const lane = channel.virtual_channel;
      if (from !== to) return this.path(from, to, 11 + 17 * lane, 3);
      return {d: '', middle: [this.points[to][0] - radius + 17 * lane, this.points[to][1] - radius]};
    });
    return svg(
        'g', {class: 'packet', style: `color: ${hue(index)}`},
        svg('title', {}, `from ${packet.source} to ${packet.destination}`),
        parts.map(({d}) => svg('path', {d, 'marker-end': 'url(#arrow)'})),
        svg('g', {transform: `translate(${parts[parts.length - 1].middle})`}, svg('circle', {r: 8}),
            svg('text', {}, index + 1)));
  }

  /** @param {Element[]} packets */
  picture(packets) {
    const arrow =
        svg('marker', {
          id: 'arrow',
          viewBox: '0 0 10 10',
          refX: 8,
          refY: 5,
          markerWidth: 10,
          markerHeight: 10,
          orient: 'auto',
          markerUnits: 'userSpaceOnUse'
        },
            svg('path', {d: 'M0 0L10 5L0 10z'}));
    const parts = [arrow, ...this.links(), ...this.nodes(), ...packets];
    const range = (/** @type {number} */ axis) => {
      const least = this.extent.reduce((a, point) => Math.min(a, point[axis]), Infinity) - 2 * radius;
      return [least, this.extent.reduce((a, point) => Math.max(a, point[axis]), -Infinity) + 2 * radius - least];
    };
    const [[left, width], [top, height]] = [range(0), range(1)];
    return svg('svg', {viewBox: `${left} ${top} ${width} ${height}`, style: `--natural: ${1.5 * width}px`}, parts);
  }
}

/**
 * @param {string} title
 * @param {(string|number)[]} heads
 * @param {Element[]} rows
 */
function tablePanel(title, heads, rows) {
  const head = heads.length > 0 && html('tr', {}, heads.map(text => html('th', {}, text)));
  return panel(title, html('table', {}, head, rows));
}

/** @param {...Child} cells */
function row(...cells) {
  return html('tr', {}, cells.map(cell => html('td', {}, typeof cell === 'number' ? cell.toLocaleString('en') : cell)));
}

/**
 * Pointing at a row picks its packet out in the drawing.
 * @param {Packet[]} jam
 * @param {Element[]} drawn
 */
function jamPanel(jam, drawn) {
  const names = (/** @type {Channel[]} */ channels, between = ' ') =>
      html('span', {class: 'mono'}, channels.map(channel => channel.name).join(between));
  const travels = jam.some(packet => packet.passes.length > 0);
  const rows = jam.map((packet, i) => {
    const cells =
        row(html('b', {style: `color: ${hue(i)}`}, i + 1), packet.source, packet.destination,
            ...travels ? [names(packet.passes)] : [], names(packet.holds), names(packet.waits_for, ' or '));
    const pick = (/** @type {Event} */ event) => drawn[i].classList.toggle('picked', event.type === 'mouseenter');
    return fill(cells, {mouseenter: pick, mouseleave: pick}, []);
  });
  return tablePanel('The jam', ['packet', 'from', 'to', ...travels ? ['passes'] : [], 'holds', 'waits for'], rows);
}

/** @param {Analysis} data */
function drawingPanels(data) {
  const drawing = new Drawing(data);
  const packets = (data.jam ?? []).map((packet, i) => drawing.packet(packet, i));
  const title = html('h2', {});
  const frame = html('section', {class: 'panel drawing'});
  const show = (/** @type {boolean} */ jam) => {
    frame.classList.toggle('shows-cut', !jam);
    title.textContent = jam ? 'Each packet holds its arrow' : 'Two halves, and the links between them';
  };
  const buttons = html(
      'p', {}, data.jam && html('button', {click: () => show(frame.classList.contains('shows-cut'))}, 'Cut or jam'),
      html('button', {click: () => frame.classList.toggle('zoomed')}, 'Zoom'));
  show(packets.length > 0);
  return [fill(frame, {}, [title, buttons, drawing.picture(packets)]), data.jam && jamPanel(data.jam, packets)];
}

start((/** @type {Analysis} */ data, main) => {
  /** @type {Record<string, string>} */
  const tones = {'deadlock-free': 'good', deadlock: 'bad', incomplete: 'warning'};
  const [drawing, jam] = drawingPanels(data);
  const figures = tablePanel('Figures', [], [
    row('nodes', data.graph.names.length),
    row('links', data.graph.links.length),
    row('degree', data.degree),
    row('diameter', data.diameter),
    row('mean distance', data.mean_distance),
    row('bisection', data.bisection_text),
  ]);
  const latency = tablePanel(
      `Latency at length ${data.message.length} and bandwidth ${data.message.bandwidth}`,
      ['switching', 'mean', 'worst'],
      Object.entries(data.latency).map(([name, times]) => row(name, times.mean, times.worst)));
  fill(main, {}, [
    html(
        'h1', {}, tones[data.verdict] && html('span', {class: `badge ${tones[data.verdict]}`}, data.verdict),
        data.network),
    data.reason && html('p', {class: 'faint'}, `${data.routing_text}: ${data.reason}`),
    html('div', {class: 'sheet'}, drawing, html('div', {class: 'aside'}, jam, figures, latency)),
  ]);
});
