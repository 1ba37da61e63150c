// Describes the page as plain objects, and brings the document into line with them. Text only ever
// becomes a text node or an attribute's value, so nothing in a game can turn into markup.

/** @typedef {Record<string, unknown>} Props */
/** @typedef {{tag: string, props: Props, children: (Shape | string)[]}} Shape */
/** @typedef {Shape | string | number | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */

/**
 * @param {string} selector a tag and its classes, as "div.row.wide"
 * @param {Props} [props] attributes, `on…` handlers, and a `key` that tells elements apart
 * @param {...Child} children
 * @returns {Shape}
 */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const names = [...classes, props.class].filter(Boolean).join(" ");
  return { tag, props: { ...props, class: names || null }, children: flatten(children) };
}

/** @param {Child} child @returns {(Shape | string)[]} */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (child === false || child === null || child === undefined) return [];
  return [typeof child === "number" ? String(child) : child];
}

/** @type {WeakMap<Node, Shape>} */
const drawn = new WeakMap();

/** Elements that stay keep their focus and scroll position.
 * @param {Element} parent @param {Child} content */
export function draw(parent, content) {
  const shapes = flatten(content);
  shapes.forEach((shape, at) => {
    const node = nodeFor(parent, shape, at);
    if (node instanceof Element && typeof shape !== "string") update(node, shape);
    else if (node.nodeValue !== shape) node.nodeValue = String(shape);
  });
  while (parent.childNodes.length > shapes.length) parent.lastChild?.remove();
}

/** @param {Element} parent @param {Shape | string} shape @param {number} at @returns {Node} */
function nodeFor(parent, shape, at) {
  /** @param {Node} node */
  const fits = (node) =>
    typeof shape === "string"
      ? node instanceof Text
      : drawn.get(node)?.tag === shape.tag && drawn.get(node)?.props.key === shape.props.key;
  const here = parent.childNodes[at];
  if (here && fits(here)) return here;
  const later =
    typeof shape !== "string" &&
    shape.props.key !== undefined &&
    [...parent.childNodes].slice(at).find(fits);
  if (later) {
    while (parent.childNodes[at] !== later) parent.childNodes[at].remove();
    return later;
  }
  return parent.insertBefore(create(parent, shape), here ?? null);
}

/** @param {Element} parent @param {Shape | string} shape */
function create(parent, shape) {
  if (typeof shape === "string") return new Text();
  return shape.tag === "svg" || parent instanceof SVGElement
    ? document.createElementNS("http://www.w3.org/2000/svg", shape.tag)
    : document.createElement(shape.tag);
}

/** @param {Element} element @param {Shape} shape */
function update(element, shape) {
  const old = drawn.get(element)?.props ?? {};
  drawn.set(element, shape);
  draw(element, shape.children);
  for (const name of Object.keys({ ...old, ...shape.props })) {
    const value = shape.props[name];
    if (name.startsWith("on") || name === "checked") Reflect.set(element, name, value ?? null);
    else if (name === "value") {
      // What somebody is typing is theirs until they leave the field.
      if (element !== document.activeElement) Reflect.set(element, name, value ?? "");
    } else if (name === "key" || value === old[name]) continue;
    else if (name === "style") Reflect.set(element, "style", value ?? "");
    else if (value === false || value === null || value === undefined)
      element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
}

/** @param {Event} event */
export const inputOf = (event) => /** @type {HTMLInputElement} */ (event.currentTarget);
