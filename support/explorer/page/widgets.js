// Small pieces that several views use.
import { h } from "./dom.js";
import { attempt, ask, go, linkTo, place } from "./game.js";

/** @param {number} n */
export const count = (n) => n.toLocaleString("en");

/** @param {number} microseconds */
export const time = (microseconds) =>
  microseconds < 1000
    ? `${microseconds.toFixed(microseconds < 10 ? 1 : 0)} µs`
    : `${(microseconds / 1000).toFixed(2)} ms`;

/** @param {number} n */
export function bytes(n) {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(n, 1)) / 10));
  return `${(n / 1024 ** power).toFixed(power && 1)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

/** @param {Mention} entity */
export const entityLink = (entity) =>
  h(
    "a.entity",
    { href: linkTo({ entity: entity.id }) },
    entity.name && [entity.name, " "],
    h("span.id", {}, entity.id),
  );

/** @param {Shown | null | undefined} value */
export const shown = (value) =>
  value
    ? [
        value.entity && [entityLink(value.entity), " "],
        h("span.value", { title: value.text }, value.text),
      ]
    : h("span.dim", {}, "–");

/** @param {string} label @param {() => unknown} onclick @param {import("./dom.js").Props} [props] */
export const button = (label, onclick, props = {}) =>
  h("button", { type: "button", onclick, ...props }, label);

/** @param {number} share from 0 to 1 */
export const meter = (share) =>
  h("span.meter", {}, h("span", { style: `width:${(share * 100).toFixed(1)}%` }));

/** @param {import("./dom.js").Child} text */
export const hint = (text) => h("p.hint", {}, text);

/** @param {string} title @param {import("./dom.js").Child} aside @param {...import("./dom.js").Child} content */
export const section = (title, aside, ...content) =>
  h("section.card", {}, h("header", {}, h("h2", {}, title), h("span.dim", {}, aside)), content);

/** A heading that starts with "#" is of a column of numbers.
 * @param {string[]} headings @param {import("./dom.js").Child} rows */
export const table = (headings, rows) =>
  h(
    "table",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        headings.map((text) =>
          h("th", { class: text.startsWith("#") && "number" }, text.replace(/^#/, "")),
        ),
      ),
    ),
    h("tbody", {}, rows),
  );

const pageRows = 100;

/** The rows that the page number in the URL stands for. @param {string} name */
export const pageAt = (name) => ({
  offset: Math.max(0, parseInt(place(name)) || 0) * pageRows,
  limit: pageRows,
});

/** @param {string} name @param {number} total */
export function pager(name, total) {
  const { offset } = pageAt(name);
  const page = offset / pageRows;
  const last = Math.max(0, Math.ceil(total / pageRows) - 1);
  return h(
    "span.pager",
    {},
    h(
      "span.dim",
      {},
      offset < total
        ? `${count(offset + 1)}–${count(Math.min(total, offset + pageRows))} of ${count(total)}`
        : `0 of ${count(total)}`,
    ),
    button("‹", () => go({ [name]: Math.min(page - 1, last) }), {
      disabled: page === 0,
      "aria-label": "Previous page",
    }),
    button("›", () => go({ [name]: page + 1 }), {
      disabled: page >= last,
      "aria-label": "Next page",
    }),
  );
}

/** Downloads a scene file of the world, or of one subtree. @param {string} [entity] */
export const exportScene = (entity) =>
  attempt(async () => {
    const { text, left_out } = await ask("scene", { entity });
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    link.download = "scene.json";
    link.click();
    URL.revokeObjectURL(link.href);
    if (left_out.length > 0)
      throw new Error(`The file leaves some things out: ${left_out.join("; ")}.`);
  });
