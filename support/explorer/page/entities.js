// The tree of entities. Only the rows on the screen exist, here or on the wire.
import { h, inputOf } from "./dom.js";
import { ask, attempt, canEdit, go, place, redraw, refreshNow } from "./game.js";
import { button, count, exportScene, hint } from "./widgets.js";

const rowHeight = 24;
const margin = 40; // rows fetched beyond each edge of the screen
const tallest = 8_000_000; // pixels; browsers cannot lay out much more

let first = 0;
/** @type {Routes["tree"]} */
let tree = { total: 0, rows: [] };

const scroller = () => document.querySelector(".tree");
const opened = () => place("open").split(".").filter(Boolean);
const fullHeight = () => tree.total * rowHeight;

/** How many pixels of the list go by for each one that is scrolled. */
function stretch() {
  const screen = scroller()?.clientHeight ?? 0;
  return fullHeight() > tallest ? (fullHeight() - screen) / (tallest - screen) : 1;
}
const listTop = () => (scroller()?.scrollTop ?? 0) * stretch();

/** @param {TreeRow} row @param {boolean} open */
function setOpen(row, open) {
  const others = opened().filter((id) => id !== row.id);
  go({ open: (open ? [...others, row.id] : others).slice(-256).join(".") });
}

/** @param {number} at a position among the fetched rows */
function choose(at) {
  const element = scroller();
  if (!tree.rows[at] || !element) return;
  const top = (first + at) * rowHeight;
  const wanted = Math.max(Math.min(listTop(), top), top + rowHeight - element.clientHeight);
  element.scrollTop = wanted / stretch();
  go({ entity: tree.rows[at].id });
}

/** @param {KeyboardEvent} event */
function onkeydown(event) {
  const at = tree.rows.findIndex((row) => row.id === place("entity"));
  const row = tree.rows[at];
  if (event.key === "ArrowDown") choose(row ? at + 1 : Math.ceil(listTop() / rowHeight) - first);
  else if (event.key === "ArrowUp") choose(at - 1);
  else if (event.key === "ArrowRight" && row?.children) setOpen(row, true);
  else if (event.key === "ArrowLeft" && row) {
    if (opened().includes(row.id)) setOpen(row, false);
    else choose(tree.rows.slice(0, at).findLastIndex((each) => each.depth < row.depth));
  } else return;
  event.preventDefault();
}

/** @param {TreeRow} row */
function treeRow(row) {
  const canOpen = row.children > 0 && !place("search");
  const isOpen = opened().includes(row.id);
  return h(
    "div.row",
    {
      id: `row-${row.id}`,
      role: "treeitem",
      class: !row.enabled && "off",
      "aria-level": row.depth + 1,
      "aria-expanded": canOpen && String(isOpen),
      "aria-selected": String(row.id === place("entity")),
      style: `padding-left:${6 + row.depth * 16}px`,
      onclick: () => go({ entity: row.id }),
    },
    h("span.twist", { onclick: () => canOpen && setOpen(row, !isOpen) }),
    row.name && h("span.name", {}, row.name),
    h("span.id", {}, row.id),
    row.children > 0 && h("span.badge", {}, count(row.children)),
    h("span.has", {}, row.components),
  );
}

const create = () => attempt(async () => go({ entity: (await ask("create")).id }));

/** @type {View} */
export const entities = {
  title: "Entities",
  hasInspector: true,

  async refresh() {
    const offset = Math.max(0, Math.floor(listTop() / rowHeight) - margin);
    const limit = Math.min(1000, Math.ceil(innerHeight / rowHeight) + 2 * margin);
    tree = await ask("tree", { offset, limit, open: opened(), search: place("search") });
    first = offset;
  },

  render() {
    const shift = (scroller()?.scrollTop ?? 0) - listTop() + first * rowHeight;
    return [
      h(
        "div.bar",
        {},
        h("input.grow", {
          type: "search",
          placeholder: "Search by name or handle   /",
          "aria-label": "Search",
          value: place("search"),
          oninput: (/** @type {Event} */ event) => go({ search: inputOf(event).value }),
        }),
        h("span.dim", {}, `${count(tree.total)} rows`),
        button("New entity", create, { disabled: !canEdit() }),
        button("Export scene", () => exportScene()),
      ),
      h(
        "div.tree",
        {
          role: "tree",
          tabindex: 0,
          "aria-label": "Entities",
          "aria-activedescendant": `row-${place("entity")}`,
          onkeydown,
          onscroll: () => redraw() && refreshNow(),
        },
        h(
          "div.rows",
          { style: `height:${Math.min(fullHeight(), tallest)}px` },
          h("div", { style: `transform:translateY(${shift}px)` }, tree.rows.map(treeRow)),
        ),
        tree.total === 0 &&
          hint(
            place("search") ? "No entity has that name or handle." : "The world has no entities.",
          ),
      ),
    ];
  },
};
