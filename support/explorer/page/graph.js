// Draws boxes in columns, with an arrow from each box to those that depend on it.
import { h } from "./dom.js";

/**
 * @typedef {object} Box
 * @property {number} id
 * @property {number} column
 * @property {string} title
 * @property {string[]} lines
 * @property {string} [state] a class
 * @property {{id: number, label?: string, detail?: string}[]} inputs
 */

const width = 140;
const top = 26;

/** @param {string} text @param {number} most */
const cut = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

/** @param {Box[]} boxes @param {number} gap between columns
 * @param {{column: number, title: string}[]} [bands] where groups of columns start */
export function graph(boxes, gap, bands = []) {
  const height = 28 + 15 * Math.max(0, ...boxes.map((box) => box.lines.length));
  /** @type {number[]} */
  const filled = [];
  const placed = new Map(
    boxes.map((box) => {
      const row = (filled[box.column] = (filled[box.column] ?? -1) + 1);
      return [box.id, { ...box, x: 10 + box.column * (width + gap), y: top + row * (height + 26) }];
    }),
  );
  const all = [...placed.values()];
  const bottom = Math.max(0, ...all.map((box) => box.y)) + height + 24;

  const arrows = all.flatMap((to) =>
    to.inputs.map((input, at) => {
      const from = placed.get(input.id);
      if (!from) return null;
      const [x1, y1] = [from.x + width, from.y + height / 2];
      const [x2, y2] = [to.x, to.y + (height * (at + 1)) / (to.inputs.length + 1)];
      // An arrow that passes a column goes through the lane under a row of boxes.
      const lane = from.y + height + 13;
      const curve = (/** @type {number[]} */ [ax, ay, bx, by]) =>
        `C${ax + gap / 3} ${ay} ${ax + gap / 6} ${by} ${bx - gap / 2} ${by}H${bx}`;
      const route =
        x2 - x1 > gap
          ? curve([x1, y1, x1 + gap, lane]) + `H${x2 - gap}` + curve([x2 - gap, lane, x2, y2])
          : curve([x1, y1, x2, y2]);
      return h(
        "g.arrow",
        {},
        h("title", {}, input.detail),
        h("path", { d: `M${x1} ${y1}${route}m-5 -3l5 3l-5 3` }),
        h("text", { x: x2 - 8, y: y2 - 4 }, cut(input.label ?? "", Math.floor(gap / 7))),
      );
    }),
  );

  return h(
    "div.graph",
    { tabindex: 0 },
    h(
      "svg",
      { width: Math.max(0, ...all.map((box) => box.x)) + width + 10, height: bottom },
      bands.map(({ column, title }) => {
        const x = 10 + column * (width + gap);
        return h(
          "g.band",
          {},
          column > 0 && h("path", { d: `M${x - gap / 2} 0V${bottom}` }),
          h("text", { x, y: 14 }, title),
        );
      }),
      arrows,
      all.map((box) =>
        h(
          "g.box",
          { class: box.state, transform: `translate(${box.x} ${box.y})` },
          h("title", {}, [box.title, ...box.lines].join("\n")),
          h("rect", { width, height, rx: 5 }),
          h("text.name", { x: 9, y: 18 }, cut(box.title, 17)),
          box.lines.map((line, at) => h("text", { x: 9, y: 34 + at * 15 }, cut(line, 21))),
        ),
      ),
    ),
  );
}
