// What all pages share. Data enters the document only through these functions, as text, and never as markup.
'use strict';

/** @typedef {Node|string|number|false|null|undefined} Child */
/** @typedef {Record<string, string|number|boolean|undefined|((event: Event) => void)>} Attributes */

/**
 * A function among the attributes listens to the event of its name. What is false or missing is left out.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Child|Child[])[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      element.addEventListener(name, value);
    } else if (value !== false && value !== undefined) {
      element.setAttribute(name, value === true ? '' : String(value));
    }
  }
  for (const child of children.flat()) {
    if (child || child === 0) element.append(child instanceof Node ? child : String(child));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...(Child|Child[])} children
 */
function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...(Child|Child[])} children
 */
function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * @param {string} title
 * @param {...(Child|Child[])} children
 */
function panel(title, ...children) {
  return html('section', {class: 'panel'}, html('h2', {}, title), ...children);
}

/**
 * The colour of the n-th actor, processor or stage.
 * @param {number} n
 */
function hue(n) {
  return `var(--hue-${n % 8})`;
}

/**
 * `1 step`, `1,093 steps`
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

function switchTheme() {
  const style = document.documentElement.style;
  const dark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = dark ? 'light' : 'dark';
}

/**
 * Calls `draw` once all of the page's scripts have run, so their order does not matter.
 * @template Data
 * @param {(data: Data, main: HTMLElement) => void} draw
 */
function start(draw) {
  addEventListener('DOMContentLoaded', () => {
    const {title, data} = JSON.parse(document.getElementById('data')?.textContent ?? '');
    document.title = title;
    document.getElementById('theme')?.addEventListener('click', switchTheme);
    draw(data, document.getElementsByTagName('main')[0]);
  });
}
