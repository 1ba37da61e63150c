// The explorer's page. Do not edit this: run `npm run embed` in support/explorer.
#pragma once

#include <string_view>

namespace tessera::detail::exploring {

struct page_file {
    std::string_view path;
    const char* media_type;
    std::string_view text;
};

// clang-format off
inline constexpr page_file page_files[] = {
{"/page/computeds.js", "text/javascript; charset=utf-8", R"page(// The graph of computeds and groups: which are dirty, and what each refresh cost.
import { h } from "./dom.js";
import { ask } from "./game.js";
import { graph } from "./graph.js";
import { count, hint, meter, section, table, time } from "./widgets.js";

/** @type {Computed[]} */
let nodes = [];

const mostNodes = 300;
const nameOf = (/** @type {Computed} */ node) => node.name || `computed ${node.id}`;
const stateOf = (/** @type {Computed} */ node) => (node.dirty ? "dirty" : "clean");

/** Each is one column to the right of the last of its inputs. */
function boxes() {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  /** @type {Map<number, number>} */
  const columns = new Map();
  /** @param {number} id @returns {number} */
  const columnOf = (id) => {
    if (!columns.has(id)) {
      columns.set(id, 0);
      columns.set(id, Math.max(-1, ...(byId.get(id)?.inputs ?? []).map(columnOf)) + 1);
    }
    return columns.get(id) ?? 0;
  };
  return nodes.slice(0, mostNodes).map((node) => ({
    id: node.id,
    column: columnOf(node.id),
    title: nameOf(node),
    state: stateOf(node),
    lines: [`${stateOf(node)} · ${time(node.last_cost)}`, node.reads.join(", ")],
    inputs: node.inputs.map((id) => ({ id })),
  }));
}

function costs() {
  const dearest = nodes.toSorted((a, b) => b.last_cost - a.last_cost);
  const listed = nodes.length > mostNodes ? dearest.slice(0, mostNodes) : nodes;
  return table(
    ["name", "state", "#refreshes", "#last cost", "", "kind", "reads"],
    listed.map((node) =>
      h(
        "tr",
        {},
        h("td", {}, nameOf(node)),
        h("td", {}, h("span.state", { class: stateOf(node) }, stateOf(node))),
        h("td.number", {}, count(node.refreshes)),
        h("td.number", {}, time(node.last_cost)),
        h("td", {}, meter(node.last_cost / (dearest[0].last_cost || 1))),
        h("td.dim", {}, node.eager ? "eager" : "lazy", node.incremental && ", incremental"),
        h("td.dim.wide", {}, node.reads.join(", ")),
      ),
    ),
  );
}

/** @type {View} */
export const computeds = {
  title: "Computeds",

  async refresh() {
    nodes = (await ask("computeds")).computeds;
  },

  render: () =>
    nodes.length === 0
      ? hint("This world has no computeds or groups.")
      : h(
          "div.scroll.cards",
          {},
          section(
            "Graph",
            nodes.length > mostNodes
              ? `the first ${mostNodes} of ${count(nodes.length)}`
              : "looking refreshes nothing",
            graph(boxes(), 70),
          ),
          section("Costs", "", costs()),
        ),
};
)page"},
{"/page/dom.js", "text/javascript; charset=utf-8", R"page(// Describes the page as plain objects, and brings the document into line with them. Text only ever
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
)page"},
{"/page/entities.js", "text/javascript; charset=utf-8", R"page(// The tree of entities. Only the rows on the screen exist, here or on the wire.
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
)page"},
{"/page/frame.js", "text/javascript; charset=utf-8", R"page(// Where a frame's time goes: by system, by thread, and in the order that the schedule chose.
import { h, inputOf } from "./dom.js";
import { act, ask, canEdit } from "./game.js";
import { graph } from "./graph.js";
import { hint, meter, section, table, time } from "./widgets.js";

/** @type {Routes["frame"]} */
let report = { schedules: [], spans: [] };

const keptFrames = 120;
const mean = (/** @type {number[]} */ values) =>
  values.reduce((a, b) => a + b, 0) / (values.length || 1);

/** The steps, and the commands as one more. @param {Schedule} schedule */
const seriesOf = (schedule) => [
  ...schedule.steps,
  { title: "apply commands", systems: [], notes: [], times: schedule.command_times },
];

/** A step has one colour in every part of the view. @param {string} title */
function colour(title) {
  const at = report.schedules
    .flatMap((each) => each.steps)
    .findIndex((step) => step.title === title);
  return at < 0 ? "var(--faint)" : `var(--series-${at % 8})`;
}

/** A bar for each frame, of each step's time stacked. @param {Schedule} schedule */
function chart(schedule) {
  let floor = schedule.times.map(() => 0);
  const start = keptFrames - floor.length;
  const layers = seriesOf(schedule).map(({ title, times }) => {
    const d = times.map((took, at) => `M${start + at} ${-floor[at]}v${-took}h.8v${took}z`).join("");
    floor = floor.map((below, at) => below + times[at]);
    return h("path", { d, style: `fill:${colour(title)}` }, h("title", {}, title));
  });
  const most = Math.max(1, ...floor);
  return h(
    "div.chart",
    {},
    h("span.dim", {}, time(most)),
    h(
      "svg",
      {
        viewBox: `0 ${-most} ${keptFrames} ${most}`,
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": "Time of each system in recent frames",
      },
      layers,
    ),
  );
}

/** @param {boolean} checked @param {string} text @param {(on: boolean) => unknown} commit */
const labelledToggle = (checked, text, commit) =>
  h(
    "label",
    {},
    h("input", {
      type: "checkbox",
      checked,
      disabled: !canEdit(),
      onchange: (/** @type {Event} */ event) => commit(inputOf(event).checked),
    }),
    text,
  );

/** @param {Schedule} schedule */
function systems(schedule) {
  const most = Math.max(1, ...seriesOf(schedule).map((step) => mean(step.times)));
  return table(
    ["system", "#mean", "#worst", "", "writes"],
    seriesOf(schedule).map((step) =>
      h(
        "tr",
        { style: `--accent:${colour(step.title)}` },
        h(
          "td",
          { title: step.notes.join(", ") },
          h("span.swatch"),
          step.systems.length === 0
            ? h("span.dim", {}, step.title)
            : step.systems.map((system) =>
                labelledToggle(system.enabled, system.name, (enabled) =>
                  act("switch", { schedule: schedule.id, system: system.name, enabled }),
                ),
              ),
        ),
        h("td.number", {}, time(mean(step.times))),
        h("td.number.dim", {}, time(Math.max(0, ...step.times))),
        h("td", {}, meter(mean(step.times) / most)),
        h("td.dim", {}, [...new Set(step.systems.flatMap((system) => system.writes))].join(", ")),
      ),
    ),
  );
}

function timeline() {
  const spans = report.spans.filter((span) => span.name !== "frame" || span.depth > 0);
  const length = Math.max(1, ...report.spans.map((span) => span.end));
  const percent = (/** @type {number} */ at) => `${(100 * at) / length}%`;
  const threads = [...new Set(spans.map((span) => span.thread))].sort((a, b) => a - b);
  return section(
    "Threads",
    `the last frame, ${time(length)}`,
    threads.map((thread) =>
      h(
        "div.lane",
        {},
        h("span.dim", {}, thread === 0 ? "game" : `worker ${thread}`),
        h(
          "div",
          {},
          spans
            .filter((span) => span.thread === thread)
            .map((span) =>
              h(
                "span",
                {
                  title: `${span.name}: ${time(span.end - span.start)}`,
                  style: `left:${percent(span.start)};width:${percent(span.end - span.start)};z-index:${span.depth};background:${colour(span.name)}`,
                },
                (span.end - span.start) / length > 0.035 && span.name,
              ),
            ),
        ),
      ),
    ),
  );
}

/** "position", from "march writes game::position, which steer reads". @param {string} reason */
const subjectOf = (reason) =>
  (/\bwrites? ([^,]+)/.exec(reason)?.[1] ?? reason).replace(/\w+::/g, "");

/** @param {Schedule} schedule */
function order(schedule) {
  /** @type {import("./graph.js").Box[]} */
  const boxes = [];
  const bands = schedule.stages.map((stage) => {
    const column = Math.max(-1, ...boxes.map((box) => box.column)) + 1;
    schedule.steps
      .slice(stage.first_step, stage.first_step + stage.step_count)
      .forEach((step, at) =>
        boxes.push({
          id: stage.first_step + at,
          column: column + step.wave,
          title: step.title,
          lines: [time(mean(step.times)), step.notes.join(", ")],
          state: step.systems.some((system) => system.enabled) ? "" : "off",
          inputs: step.waits_for.map((wait) => ({
            id: wait.step,
            label: subjectOf(wait.reason),
            detail: wait.reason,
          })),
        }),
      );
    return { column, title: stage.phase + (stage.applies.length ? ", then commands" : "") };
  });
  return section("Order", "each arrow says what makes a system wait", graph(boxes, 96, bands));
}

/** @type {View} */
export const frame = {
  title: "Frame",

  async refresh() {
    report = await ask("frame");
  },

  render() {
    const running = report.schedules.filter((schedule) => schedule.steps.length > 0);
    if (running.length === 0) return hint("No schedule has run in this world yet.");
    return h(
      "div.scroll.cards",
      {},
      running.map((schedule, at) => [
        section(
          running.length > 1 ? `Schedule ${schedule.id}` : "Systems",
          [
            `${time(mean(schedule.times))} a frame · bars are summed over threads`,
            labelledToggle(schedule.ignores_pause, "runs while paused", (on) =>
              act("switch", { schedule: schedule.id, ignores_pause: on }),
            ),
          ],
          h("div.halves", {}, systems(schedule), chart(schedule)),
        ),
        at === 0 && timeline(),
        order(schedule),
      ]),
    );
  },
};
)page"},
{"/page/game.js", "text/javascript; charset=utf-8", R"page(// The link to the game, and the state that the views share.

const token = new URLSearchParams(location.search).get("token") ?? "";

export const game = {
  /** @type {Status} */
  status: { frame: 0, edits: 0, entities: 0, paused: false, read_only: true, rewound_to: null },
  /** @type {Types} */
  types: { components: [], relations: [] },
  /** Why the game cannot be reached. Empty while it can. */
  trouble: "",
  /** Why the last edit was refused. */
  notice: "",
};

export const canEdit = () => !game.status.read_only && !game.trouble;

/** The game understood a request, and said no. */
export class Refusal extends Error {
  /** @param {{error: string, at?: number, length?: number}} answer */
  constructor(answer) {
    super(answer.error);
    this.at = answer.at ?? 0;
    this.length = answer.length ?? 0;
  }
}

/** @param {string} route @param {object | string} body */
async function post(route, body) {
  const response = await fetch(`api/${route}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: typeof body === "string" ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Error("The game has gone. Trying to reconnect…");
  });
  if (response.ok) return response.json();
  if (response.status === 401)
    throw new Error("The game has another token now. Open the URL that it printed.");
  if (response.status === 503)
    throw new Error("The game is running, but not calling update. Waiting for it…");
  throw new Refusal(
    response.status === 413 ? { error: "That is more than 64 KiB." } : await response.json(),
  );
}

/**
 * @template {keyof Routes} Route
 * @param {Route} route @param {object} [body] @returns {Promise<Routes[Route]>}
 */
export const ask = (route, body = {}) => post(route, body);

/** For `catch`: a refusal becomes a value, and a lost game stays an error. @param {unknown} error */
export function refusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}

/** Does what the user asked for, and shows why if it fails. @param {() => Promise<unknown>} work */
export async function attempt(work) {
  game.notice = await work().then(
    () => "",
    (/** @type {Error} */ error) => error.message,
  );
  refreshNow();
}

/** @param {string} route @param {object | string} [body] */
export const act = (route, body = {}) => attempt(() => post(route, body));

export const redraw = () => dispatchEvent(new Event("redraw"));
export const refreshNow = () => dispatchEvent(new Event("refresh"));

/** One part of the view, which lives in the URL's fragment. @param {string} name */
export const place = (name) => new URLSearchParams(location.hash.slice(1)).get(name) ?? "";

/** The present URL with some parts changed. @param {Record<string, string | number>} changes */
export function linkTo(changes) {
  const parts = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(changes)) {
    if (value === "") parts.delete(name);
    else parts.set(name, String(value));
  }
  return `#${parts}`;
}

/** Changes the view, and adds no entry to the browser's history.
 * @param {Record<string, string | number>} changes */
export const go = (changes) => location.replace(linkTo(changes));
)page"},
{"/page/graph.js", "text/javascript; charset=utf-8", R"page(// Draws boxes in columns, with an arrow from each box to those that depend on it.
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
)page"},
{"/page/history.js", "text/javascript; charset=utf-8", R"page(// Takes the paused world back through the game's ring, and shows what differs between two frames.
import { h, inputOf } from "./dom.js";
import { act, ask, canEdit, game, go, place, refreshNow, Refusal, refusal } from "./game.js";
import { button, count, entityLink, hint, pageAt, pager, shown, table } from "./widgets.js";

/** The ring's frames, and then null for the moment of the pause. @type {(number | null)[]} */
let stops = [];
/** @type {Routes["diff"] | Refusal | null} */
let changes = null;
let compared = "";

/** Where the slider was last put, until the game has been told. @type {number | null} */
let dragged = null;

const nameOf = (/** @type {number | null} */ frame) => (frame === null ? "now" : `frame ${frame}`);
const shownStop = () => Math.max(0, stops.indexOf(game.status.rewound_to));

/** The frame that the URL names or, failing that, the one before the frame shown. */
function baseStop() {
  const named = place("base") ? stops.findIndex((frame) => String(frame) === place("base")) : -1;
  const isAtEnd = game.status.rewound_to === null; // the ring's newest frame is usually the same
  return named >= 0 ? named : Math.max(0, shownStop() - (isAtEnd ? 2 : 1));
}

/** @param {string} label @param {number} at @param {boolean} disabled @param {(at: number) => void} move */
const slider = (label, at, disabled, move) =>
  h(
    "label.slider",
    {},
    h("span.dim", {}, label),
    h("input", {
      type: "range",
      min: 0,
      max: stops.length - 1,
      value: at,
      disabled,
      oninput: (/** @type {Event} */ event) => move(inputOf(event).valueAsNumber),
    }),
    h("output", {}, nameOf(stops[at])),
  );

/** Leaves out the fields that another value has too, so that the change is not cut off.
 * @param {Shown | undefined} value @param {Shown | undefined} other */
function differing(value, other) {
  const [parts, others] = [value, other].map((each) => each?.text?.split(/, (?=\w+: )/) ?? []);
  const text = parts.map((part, at) => (part === others[at] ? "…" : part)).join(", ");
  return parts.length > 2 && parts.length === others.length
    ? { text: text.replace(/…(, …)+/g, "…") }
    : value;
}

/** @param {Routes["diff"]} found */
const differences = (found) => [
  h(
    "div.bar.wrap",
    {},
    Object.entries(found.counts).map(([name, n]) =>
      button(
        `${name} ${count(n)}`,
        () => go({ only: place("only") === name ? "" : name, changes: "" }),
        { class: "chip", "aria-pressed": String(place("only") === name) },
      ),
    ),
    h("span.grow"),
    pager("changes", found.total),
  ),
  h(
    "div.scroll",
    {},
    table(
      ["entity", "component", "change", "before", "after"],
      found.rows.map((row) =>
        h(
          "tr",
          {},
          h("td", {}, row.entity ? entityLink(row.entity) : h("span.dim", {}, "resource")),
          h("td", {}, row.component),
          h("td.dim", {}, row.change),
          h("td.before", {}, shown(differing(row.before, row.after))),
          h("td.after", {}, shown(differing(row.after, row.before))),
        ),
      ),
    ),
    found.total === 0 && hint("The two frames do not differ."),
  ),
];

/** @type {View} */
export const history = {
  title: "History",
  hasInspector: true,

  async refresh() {
    if (dragged !== null) {
      const frame = stops[dragged];
      dragged = null;
      await act("rewind", { frame });
    }
    game.status = await ask("status");
    stops = [...(await ask("history")).frames, null];
    if (!game.status.paused || stops.length === 1) {
      compared = "";
      return;
    }
    // Comparing is dear, so it is done only when the question has changed.
    const only =
      changes && "counts" in changes && place("only") in changes.counts ? place("only") : null;
    const question = {
      from: stops[baseStop()],
      to: stops[shownStop()],
      only,
      ...pageAt("changes"),
    };
    const key = JSON.stringify([question, game.status.frame, game.status.edits]);
    if (key !== compared) changes = await ask("diff", question).catch(refusal);
    compared = key;
  },

  render() {
    if (stops.length < 2)
      return hint(
        "Give the game a snapshot_ring and capture each frame in it. Then you can go back here.",
      );
    if (!game.status.paused) {
      return hint([
        `The ring holds frames ${stops[0]} to ${stops.at(-2)}. `,
        button("Pause to go back", () => act("pause", { paused: true }), { disabled: !canEdit() }),
      ]);
    }
    return [
      h(
        "div.sliders",
        {},
        slider("Show", dragged ?? shownStop(), !canEdit(), (at) => {
          dragged = at;
          refreshNow();
        }),
        slider("Compare with", baseStop(), false, (at) =>
          go({ base: String(stops[at]), changes: "" }),
        ),
      ),
      changes instanceof Refusal ? hint(changes.message) : changes && differences(changes),
    ];
  },
};
)page"},
{"/", "text/html; charset=utf-8", R"page(<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Tessera explorer</title>
    <link
      rel="icon"
      href="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'%3E%3Cpath fill='%233b74d9' d='M0 0h4v4H0zM5 5h4v4H5zM0 5h4v4H0z'/%3E%3C/svg%3E"
    />
    <link rel="stylesheet" href="page/style.css" />
    <script type="module" src="page/main.js"></script>
  </head>
  <body></body>
</html>
)page"},
{"/page/inspector.js", "text/javascript; charset=utf-8", R"page(// The chosen entity, or else the world's resources, with an editor for each field.
import { h, inputOf } from "./dom.js";
import { act, ask, attempt, canEdit, game, go, linkTo, place, Refusal, refusal } from "./game.js";
import { button, count, entityLink, exportScene, hint } from "./widgets.js";

/** @type {Entity | Routes["resources"] | Refusal} */
let subject = { components: [] };

/** @param {string} text */
function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** An input that calls `commit` once somebody has changed it, and that Escape leaves as it was.
 * @param {string} text @param {(typed: string) => unknown} commit @param {import("./dom.js").Props} props */
const editor = (text, commit, props) =>
  h("input", {
    value: text,
    disabled: !canEdit(),
    spellcheck: "false",
    ...props,
    onchange: (/** @type {Event} */ event) => commit(inputOf(event).value),
    onfocus: (/** @type {Event} */ event) => (inputOf(event).defaultValue = inputOf(event).value),
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      if (event.key === "Escape") inputOf(event).value = inputOf(event).defaultValue;
      if (event.key === "Escape" || event.key === "Enter") inputOf(event).blur();
    },
  });

/** @param {boolean} checked @param {string} label @param {(on: boolean) => unknown} commit */
const toggle = (checked, label, commit) =>
  h("input", {
    type: "checkbox",
    checked,
    disabled: !canEdit(),
    "aria-label": label,
    title: label,
    onchange: (/** @type {Event} */ event) => commit(inputOf(event).checked),
  });

/** @param {{entity?: string, component: string}} owner @param {Field} field */
function fieldRow(owner, field) {
  const name =
    field.path.slice(1).replaceAll("/", ".").replaceAll("~1", "/").replaceAll("~0", "~") || "value";
  const label = `${owner.component} ${name}`;
  // A number goes as it was typed, since JavaScript would round one of 64 bits.
  const send = (/** @type {string} */ typed) => {
    const isText = field.kind === "text" || field.kind === "entity" || !isJson(typed);
    const value =
      field.kind === "entity" && !typed ? "null" : isText ? JSON.stringify(typed) : typed;
    act("set", `${JSON.stringify({ ...owner, field: field.path }).slice(0, -1)},"value":${value}}`);
  };
  const choices = field.choices && [...new Set([...field.choices, field.text])];
  return h(
    "div.field",
    { key: field.path },
    h("span.label", { title: name }, name, field.kind === "length" && " (length)"),
    field.kind === "boolean"
      ? toggle(field.text === "true", label, (on) => send(String(on)))
      : choices
        ? h(
            "select",
            {
              value: field.text,
              disabled: !canEdit(),
              "aria-label": label,
              onchange: (/** @type {Event} */ event) => {
                send(inputOf(event).value);
                inputOf(event).blur();
              },
            },
            choices.map((choice) => h("option", { value: choice }, choice)),
          )
        : editor(field.text, send, {
            "aria-label": label,
            placeholder: field.kind === "entity" && "no entity",
          }),
    field.entity && (field.alive ? entityLink(field.entity) : h("span.bad", {}, "dead")),
  );
}

/** @param {string | undefined} entity @param {Component} component */
function componentBox(entity, component) {
  const owner = { entity, component: component.name };
  const age = game.status.frame - (component.changed_in ?? 0);
  return h(
    "section.component",
    { key: component.name, class: component.enabled === false && "off" },
    h(
      "header",
      {},
      entity &&
        toggle(!!component.enabled, `Enable ${component.name}`, (enabled) =>
          act("enable", { ...owner, enabled }),
        ),
      h("h3", {}, component.name),
      h(
        "span.writer",
        {
          class: age <= 2 && "fresh",
          title:
            component.changed_by &&
            `Last changed by ${component.changed_by}, in frame ${component.changed_in}`,
        },
        component.changed_by && `← ${component.changed_by}`,
      ),
      entity &&
        button("×", () => act("remove", owner), {
          class: "quiet",
          disabled: !canEdit(),
          "aria-label": `Remove ${component.name}`,
        }),
    ),
    component.fields
      ? component.fields.map((field) => fieldRow(owner, field))
      : component.text && h("p.bytes", {}, component.text),
  );
}

/** @param {string} arrow @param {Links} links */
const linksRow = (arrow, links) =>
  h(
    "div.field.links",
    {},
    h("span.label", { title: links.name }, `${arrow} ${links.name}`),
    h(
      "span",
      {},
      links.entities.map((other) => [
        entityLink(other),
        other.data && h("a", { href: linkTo({ entity: other.data }) }, "(data)"),
      ]),
      links.total > links.entities.length &&
        h("span.dim", {}, `and ${count(links.total - links.entities.length)} more`),
    ),
  );

/** @param {Entity} entity */
function adder(entity) {
  const absent = game.types.components.filter(
    (type) => type.addable && !entity.components.some((has) => has.name === type.name),
  );
  /** @param {Event} event */
  const onchange = (event) => {
    act("add", { entity: entity.id, component: inputOf(event).value });
    inputOf(event).value = "";
  };
  return h(
    "select",
    { disabled: !canEdit(), "aria-label": "Add a component", onchange },
    h("option", { value: "" }, "Add…"),
    absent.map((type) => h("option", { value: type.name }, type.name)),
  );
}

/** @param {Entity} shown */
function entityPanel(shown) {
  const entity = shown.id;
  const parents = shown.targets.find((links) => links.name === "child_of")?.entities ?? [];
  const addChild = () =>
    attempt(async () => go({ entity: (await ask("create", { parent: entity })).id }));
  const destroy = () =>
    confirm(`Destroy ${shown.name || entity} and all below it?`) && act("destroy", { entity });
  return [
    h(
      "div.bar",
      {},
      toggle(shown.enabled, "Enable the entity", (enabled) => act("enable", { entity, enabled })),
      editor(shown.name, (name) => act("rename", { entity, name }), {
        class: "title grow",
        placeholder: "unnamed",
        "aria-label": "Name",
      }),
      h("span.id", {}, entity),
      button("Resources", () => go({ entity: "" }), { class: "quiet" }),
    ),
    h(
      "div.scroll",
      {},
      h(
        "section.component",
        { key: "(links)" },
        h(
          "div.field",
          {},
          h("span.label", {}, "parent"),
          editor(
            parents[0]?.id ?? "",
            (parent) => act("reparent", { entity, parent: parent || null }),
            { placeholder: "a path or a handle", "aria-label": "Parent" },
          ),
          parents.map(entityLink),
        ),
        shown.targets
          .filter((links) => links.name !== "child_of")
          .map((links) => linksRow("→", links)),
        shown.sources.map((links) => linksRow("←", links)),
      ),
      shown.components
        .filter((each) => each.name !== "name")
        .map((each) => componentBox(entity, each)),
    ),
    h(
      "div.bar.foot",
      {},
      adder(shown),
      h("span.grow"),
      button("Export", () => exportScene(entity)),
      button("New child", addChild, { disabled: !canEdit() }),
      button("Destroy", destroy, { class: "bad", disabled: !canEdit() }),
    ),
  ];
}

/** @type {View} */
export const inspector = {
  title: "Inspector",

  async refresh() {
    const entity = place("entity");
    subject = await (entity ? ask("entity", { entity }) : ask("resources")).catch(refusal);
  },

  // The key gives each entity its own inputs, so that an edit cannot land on the next one chosen.
  render() {
    const props = { "aria-label": "Inspector", key: "id" in subject ? subject.id : "none" };
    if (subject instanceof Refusal) {
      return h(
        "aside",
        props,
        h(
          "div.bar",
          {},
          h("h2.grow", {}, "Gone"),
          button("Resources", () => go({ entity: "" }), { class: "quiet" }),
        ),
        hint(subject.message),
      );
    }
    if ("id" in subject) return h("aside", props, entityPanel(subject));
    return h(
      "aside",
      props,
      h("div.bar", {}, h("h2", {}, "Resources")),
      h(
        "div.scroll",
        {},
        subject.components.map((each) => componentBox(undefined, each)),
        hint("Choose an entity to see its components."),
      ),
    );
  },
};
)page"},
{"/page/main.js", "text/javascript; charset=utf-8", R"page(// The frame of the page: its tabs, the game's controls, the keys, and the loop that asks for news.
import { computeds } from "./computeds.js";
import { draw, h } from "./dom.js";
import { entities } from "./entities.js";
import { frame } from "./frame.js";
import { act, ask, canEdit, game, go, linkTo, place, Refusal } from "./game.js";
import { history } from "./history.js";
import { inspector } from "./inspector.js";
import { memory } from "./memory.js";
import { query } from "./query.js";
import { button, count, hint } from "./widgets.js";

/** @type {Map<string, View>} */
const views = new Map(Object.entries({ entities, query, frame, memory, computeds, history }));
const current = () => views.get(place("view")) ?? entities;

/** The views that have had an answer, and so have something true to show. @type {Set<View>} */
const loaded = new Set();

const togglePause = () => canEdit() && act("pause", { paused: !game.status.paused });
const step = () => canEdit() && act("step");

function toggleTheme() {
  const isDark =
    (localStorage.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) ===
    "dark";
  localStorage.theme = isDark ? "light" : "dark";
  render();
}

function toolbar() {
  const { status, trouble } = game;
  const state = trouble
    ? "offline"
    : status.rewound_to !== null
      ? "rewound"
      : status.paused
        ? "paused"
        : "running";
  return h(
    "header.top",
    { key: "top" },
    h("h1", {}, h("span.logo"), "Tessera"),
    h(
      "nav",
      {},
      [...views].map(([name, view], at) =>
        h(
          "a",
          {
            href: linkTo({ view: name }),
            "aria-current": view === current() && "page",
            title: `Key: ${at + 1}`,
          },
          view.title,
        ),
      ),
    ),
    h(
      "span.facts",
      {},
      `${count(status.entities)} entities · frame ${count(status.frame)}`,
      status.read_only && " · read-only",
    ),
    h("span.state", { class: state, role: "status" }, state),
    button(status.paused ? "Resume" : "Pause", togglePause, {
      disabled: !canEdit(),
      title: "Key: P",
      class: "steady",
    }),
    button("Step", step, { disabled: !canEdit(), title: "Key: full stop" }),
    button("◐", toggleTheme, { "aria-label": "Switch between light and dark" }),
  );
}

function render() {
  const view = current();
  document.documentElement.style.colorScheme = localStorage.theme ?? "";
  draw(document.body, [
    toolbar(),
    game.trouble && h("p.banner", { role: "alert", key: "trouble" }, game.trouble),
    h(
      "main",
      { key: "main", class: game.trouble && "stale" },
      h(
        "div.view",
        { key: view.title },
        loaded.has(view) ? view.render() : hint("Asking the game…"),
      ),
      view.hasInspector && loaded.has(view) && inspector.render(),
    ),
    game.notice &&
      h("p.toast", { role: "alert", key: "notice" }, game.notice, button("Dismiss", dismiss)),
  ]);
}

function dismiss() {
  game.notice = "";
  render();
}

async function refresh() {
  const view = current();
  try {
    [game.status, game.types] = await Promise.all([
      ask("status"),
      ask("types"),
      view.refresh(),
      view.hasInspector && inspector.refresh(),
    ]);
    game.trouble = "";
    loaded.add(view);
  } catch (error) {
    game[error instanceof Refusal ? "notice" : "trouble"] = /** @type {Error} */ (error).message;
  }
  render();
}

/** One round of requests is under way at a time, so answers never arrive out of order. */
async function poll() {
  for (;;) {
    const wanted = Promise.withResolvers();
    addEventListener("refresh", wanted.resolve);
    addEventListener("hashchange", wanted.resolve);
    if (!document.hidden) await refresh();
    setTimeout(wanted.resolve, game.trouble ? 1000 : 250);
    await wanted.promise;
    removeEventListener("refresh", wanted.resolve);
    removeEventListener("hashchange", wanted.resolve);
  }
}

addEventListener("keydown", (event) => {
  const isTyping =
    event.target instanceof Element &&
    event.target.matches("select, input:not([type=range], [type=checkbox])");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const view = [...views.keys()][Number(event.key) - 1];
  if (view) go({ view });
  else if (event.key === "p") togglePause();
  else if (event.key === ".") step();
  else if (event.key === "Escape") dismiss();
  else if (event.key === "/")
    /** @type {HTMLElement | null} */ (document.querySelector(".view input"))?.focus();
  else return;
  event.preventDefault();
});
addEventListener("redraw", render);
addEventListener("hashchange", render);
render();
poll();
)page"},
{"/page/memory.js", "text/javascript; charset=utf-8", R"page(// The bytes that archetypes and types hold, and how much of that is in use.
import { h } from "./dom.js";
import { ask, go, place } from "./game.js";
import { button, bytes, count, meter, section, table } from "./widgets.js";

/** @type {Routes["memory"]} */
let report = { archetypes: [], types: [], entity_table: 0 };

const mostRows = 200;
const fullness = (/** @type {Footprint} */ row) => (row.held ? row.used / row.held : 1);

/** @param {string} title @param {Footprint[]} rows */
function footprints(title, rows) {
  const sorted = rows.toSorted(
    (a, b) => (place("sort") ? fullness(a) - fullness(b) : 0) || b.held - a.held,
  );
  const most = rows.reduce((largest, row) => Math.max(largest, row.held), 1);
  return section(
    title,
    rows.length > mostRows ? `the first ${mostRows} of ${count(rows.length)}` : count(rows.length),
    table(
      ["name", "#entities", "#held", "", "#full"],
      sorted
        .slice(0, mostRows)
        .map((row) =>
          h(
            "tr",
            {},
            h("td.wide", { title: row.name }, row.name || "(no components)"),
            h("td.number", {}, count(row.entities)),
            h("td.number", {}, bytes(row.held)),
            h("td", {}, meter(row.held / most)),
            h(
              "td.number",
              { class: fullness(row) < 0.5 && "warn" },
              row.held ? `${Math.round(100 * fullness(row))}%` : "–",
            ),
          ),
        ),
    ),
  );
}

/** @type {View} */
export const memory = {
  title: "Memory",

  async refresh() {
    report = await ask("memory");
  },

  render() {
    const sum = (/** @type {"held" | "used"} */ key) =>
      report.types.reduce((total, row) => total + row[key], 0);
    return [
      h(
        "div.bar",
        {},
        h("h2", {}, `${bytes(sum("held"))} held`),
        h(
          "span.dim.grow",
          {},
          `${bytes(sum("used"))} in use · ${bytes(report.entity_table)} more in the entity table · what components own is not counted`,
        ),
        button(place("sort") ? "Show the largest first" : "Show the emptiest first", () =>
          go({ sort: place("sort") ? "" : "full" }),
        ),
      ),
      h(
        "div.scroll.cards",
        {},
        h(
          "div.halves",
          {},
          footprints("Archetypes", report.archetypes),
          footprints("Types", report.types),
        ),
      ),
    ];
  },
};
)page"},
{"/page/query.js", "text/javascript; charset=utf-8", R"page(// A query typed by name, with completion, and a live table of its matches.
import { h, inputOf } from "./dom.js";
import { ask, game, go, place, redraw, Refusal, refusal } from "./game.js";
import { entityLink, hint, pageAt, pager, shown, table } from "./widgets.js";

/** @type {Table | Refusal} */
let result = { total: 0, columns: [], rows: [] };
let resultOf = "";

/** @type {{start: number, end: number, chosen: number, names: string[]}} */
let completion = { start: 0, end: 0, chosen: 0, names: [] };

const syntax = [
  ["a, b", "has both"],
  ["!a", "lacks it"],
  ["?a", "shown if there"],
  ["a | b", "either"],
  ["r", "has a link"],
  ["r(path)", "to that entity"],
  ["r -> a", "the target's"],
  ["^a", "an ancestor's"],
];

/** @param {HTMLInputElement} input */
function suggest(input) {
  const end = input.selectionStart ?? 0;
  const before = input.value.slice(0, end);
  const word = /(?:(?!->)[^\s,!?^|()">])*$/.exec(before)?.[0] ?? "";
  const wantsEntity = /\([^)]*$/.test(before);
  const names = [
    ...new Set([...game.types.components.map((type) => type.name), ...game.types.relations]),
  ];
  const rank = (/** @type {string} */ name) => name.toLowerCase().indexOf(word.toLowerCase());
  const fitting = names.filter((name) => rank(name) >= 0).sort((a, b) => rank(a) - rank(b));
  const isDone = wantsEntity || names.includes(word) || (!word && /[^,!?^|>\s]\s*$/.test(before));
  completion = {
    start: end - word.length,
    end,
    chosen: 0,
    names: isDone ? [] : fitting.slice(0, 12),
  };
}

/** @param {string} name */
function complete(name) {
  const input = /** @type {HTMLInputElement} */ (document.querySelector("#query"));
  const text = /[\s,!?^|()"]|->/.test(name) ? `"${name.replaceAll('"', '""')}"` : name;
  input.setRangeText(text, completion.start, completion.end, "end");
  completion.names = [];
  go({ query: input.value, page: "" });
}

/** @param {KeyboardEvent} event */
function onkeydown(event) {
  const { names, chosen } = completion;
  if (event.key === "ArrowDown" && !names.length) suggest(inputOf(event));
  else if (!names.length) return;
  else if (event.key === "ArrowDown") completion.chosen = (chosen + 1) % names.length;
  else if (event.key === "ArrowUp") completion.chosen = (chosen + names.length - 1) % names.length;
  else if (event.key === "Enter" || (event.key === "Tab" && completion.start < completion.end))
    complete(names[chosen]);
  else if (event.key === "Escape") completion.names = [];
  else return;
  event.preventDefault();
  redraw();
}

const queryBox = () =>
  h(
    "div.complete.grow",
    {},
    h("input.code", {
      id: "query",
      value: place("query"),
      role: "combobox",
      autocomplete: "off",
      spellcheck: "false",
      placeholder: "Components and relations, with commas between   /",
      "aria-label": "Query",
      "aria-invalid": String(result instanceof Refusal),
      "aria-expanded": String(completion.names.length > 0),
      "aria-controls": "choices",
      "aria-activedescendant": `choice-${completion.chosen}`,
      onkeydown,
      onblur: () => {
        completion.names = [];
      },
      oninput: (/** @type {Event} */ event) => {
        suggest(inputOf(event));
        go({ query: inputOf(event).value, page: "" });
      },
    }),
    h(
      "ul",
      { id: "choices", role: "listbox", style: `left:${Math.min(completion.start, 60)}ch` },
      completion.names.map((name, at) =>
        h(
          "li",
          {
            id: `choice-${at}`,
            role: "option",
            "aria-selected": String(at === completion.chosen),
            onmousedown: (/** @type {Event} */ event) => {
              event.preventDefault();
              complete(name);
            },
          },
          name,
          h("span.dim", {}, game.types.relations.includes(name) && "relation"),
        ),
      ),
    ),
  );

/** The game counts in bytes of UTF-8. @param {Refusal} mistake */
function pointOut(mistake) {
  const encoded = new TextEncoder().encode(resultOf);
  const part = (/** @type {number} */ from, to = encoded.length) =>
    new TextDecoder().decode(encoded.slice(from, to));
  const end = mistake.at + mistake.length;
  return h(
    "div.mistake",
    { role: "alert" },
    h("p.code", {}, part(0, mistake.at), h("mark", {}, part(mistake.at, end) || " "), part(end)),
    h("p.bad", {}, mistake.message),
  );
}

/** @param {Table} found */
const matches = (found) =>
  h(
    "div.scroll",
    {},
    table(
      ["entity", ...found.columns.map((text) => ` ${text}`)],
      found.rows.map((row) =>
        h(
          "tr",
          { class: row.id === place("entity") && "chosen" },
          h("td", {}, entityLink(row)),
          row.cells.map((cell) =>
            h("td", {}, shown(cell?.text === "" && !cell.entity ? { text: "✓" } : cell)),
          ),
        ),
      ),
    ),
    found.total === 0 && hint("Nothing matches."),
  );

/** @type {View} */
export const query = {
  title: "Query",
  hasInspector: true,

  async refresh() {
    const text = place("query");
    result = await ask("query", { query: text, ...pageAt("page") }).catch(refusal);
    resultOf = text;
  },

  render: () => [
    h("div.bar", {}, queryBox(), pager("page", result instanceof Refusal ? 0 : result.total)),
    result instanceof Refusal ? h("div.scroll", {}, pointOut(result)) : matches(result),
    h(
      "div.bar.foot.syntax",
      {},
      syntax.map(([form, meaning]) => h("span", {}, h("code", {}, form), " ", meaning)),
    ),
  ],
};
)page"},
{"/page/style.css", "text/css; charset=utf-8", R"page(:root {
  color-scheme: light dark;
  --page: light-dark(#f3f4f6, #111419);
  --panel: light-dark(#fff, #181c23);
  --raised: light-dark(#f5f6f8, #20252e);
  --line: light-dark(#e1e4e9, #2a303b);
  --text: light-dark(#1d2430, #d9dee7);
  --dim: light-dark(#646e7e, #8b95a5);
  --faint: light-dark(#a9b1bd, #566071);
  --accent: light-dark(#2c63c7, #78a9ff);
  --chosen: light-dark(#e4edfd, #22324f);
  --good: light-dark(#1b7f4d, #62c793);
  --warn: light-dark(#9a6200, #e5b35c);
  --bad: light-dark(#c2362f, #f58880);
  --series-0: #6b9bea;
  --series-1: #e6a257;
  --series-2: #5dba96;
  --series-3: #dd7f8d;
  --series-4: #a590e0;
  --series-5: #5cb9d1;
  --series-6: #bdb65a;
  --series-7: #cf8cc4;
  --code: 12px ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
* {
  box-sizing: border-box;
  scrollbar-width: thin;
  scrollbar-color: var(--faint) transparent;
}
body {
  display: flex;
  flex-direction: column;
  height: 100vh;
  margin: 0;
  background: var(--page);
  color: var(--text);
  font:
    13px/1.4 system-ui,
    sans-serif;
  font-variant-numeric: tabular-nums;
}
h1,
h2,
h3,
p {
  margin: 0;
  font-size: inherit;
}
h1,
h2,
h3 {
  font-weight: 600;
}
a {
  color: var(--accent);
  text-decoration: none;
}
a:hover {
  text-decoration: underline;
}
:focus-visible {
  outline: 2px solid var(--accent);
  outline-offset: -1px;
}

/* Controls */
button,
input,
select {
  height: 26px;
  padding: 0 9px;
  border: 1px solid var(--line);
  border-radius: 5px;
  background: var(--raised);
  color: inherit;
  font: inherit;
  min-width: 0;
}
button {
  flex: none;
  cursor: pointer;
  white-space: nowrap;
}
button:hover:enabled {
  border-color: var(--faint);
}
button:disabled {
  opacity: 0.45;
  cursor: default;
}
button.quiet {
  height: 22px;
  padding: 0 6px;
  border-color: transparent;
  background: none;
  color: var(--dim);
}
button.steady {
  width: 76px;
}
button.chip {
  height: 22px;
  border-radius: 11px;
  font-size: 12px;
}
button[aria-pressed="true"] {
  border-color: var(--accent);
  background: var(--chosen);
}
input[type="checkbox"],
input[type="range"] {
  flex: none;
  height: auto;
  margin: 0;
  padding: 0;
  accent-color: light-dark(#2c63c7, #5b8de0);
}
input[aria-invalid="true"] {
  border-color: var(--bad);
  outline-color: var(--bad);
}
::placeholder {
  color: var(--dim);
  opacity: 0.8;
}
label {
  display: inline-flex;
  align-items: center;
  gap: 6px;
  margin-left: 10px;
  vertical-align: top;
}

/* Text */
.dim,
.hint {
  color: var(--dim);
}
.hint {
  padding: 18px 14px;
}
.bad {
  color: var(--bad);
}
.warn {
  color: var(--warn);
}
.code,
code,
.id,
.value,
.bytes {
  font: var(--code);
}
.id {
  color: var(--dim);
}
a .id:first-child {
  color: inherit;
}
.off {
  opacity: 0.55;
}
.grow {
  flex: 1;
}
.state::before {
  content: "";
  display: inline-block;
  width: 7px;
  height: 7px;
  margin: 0 6px 1px 0;
  border-radius: 50%;
  background: currentColor;
}
.state {
  color: var(--warn);
}
.state.running,
.state.clean {
  color: var(--good);
}
.state.offline {
  color: var(--bad);
}

/* The frame of the page */
.top {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 0 8px;
  padding: 0 12px;
  border-bottom: 1px solid var(--line);
  background: var(--panel);
}
h1 {
  display: flex;
  align-items: center;
  gap: 8px;
  margin-right: 12px;
  font-size: 14px;
}
.logo {
  width: 7px;
  height: 7px;
  margin: -8px 8px 0 0;
  background: var(--series-0);
  box-shadow:
    0 8px var(--series-2),
    8px 8px var(--series-0),
    8px 0 var(--series-1);
}
nav {
  display: flex;
}
nav a {
  padding: 11px 11px 9px;
  border-bottom: 2px solid transparent;
  color: var(--dim);
}
nav a:hover {
  color: var(--text);
  text-decoration: none;
}
nav a[aria-current] {
  border-color: var(--accent);
  color: var(--text);
}
.facts {
  margin-left: auto;
  color: var(--dim);
}
.top .state {
  width: 76px;
  margin-left: 8px;
}
.banner {
  padding: 7px 14px;
  background: color-mix(in srgb, var(--bad) 16%, var(--panel));
}
.toast {
  position: fixed;
  z-index: 99;
  bottom: 52px;
  right: 14px;
  display: flex;
  align-items: center;
  gap: 14px;
  max-width: 640px;
  padding: 9px 12px;
  border: 1px solid var(--bad);
  border-radius: 6px;
  background: var(--panel);
  box-shadow: 0 4px 18px #0003;
  overflow-wrap: anywhere;
}
main {
  display: flex;
  flex: 1;
  min-height: 0;
}
main.stale {
  opacity: 0.5;
}
.view,
aside {
  display: flex;
  flex-direction: column;
  min-width: 0;
  background: var(--panel);
}
.view {
  flex: 1;
}
aside {
  width: clamp(300px, 31%, 520px);
  border-left: 1px solid var(--line);
}
.bar {
  display: flex;
  flex: none;
  align-items: center;
  gap: 10px;
  min-height: 42px;
  padding: 6px 12px;
  border-bottom: 1px solid var(--line);
}
.bar.foot {
  border-top: 1px solid var(--line);
  border-bottom: 0;
}
.bar.wrap,
.syntax {
  flex-wrap: wrap;
  gap: 4px 6px;
}
.scroll,
.tree {
  flex: 1;
  min-height: 0;
  overflow: auto;
}
.cards {
  padding: 12px 12px 0;
  background: var(--page);
}
.card {
  min-width: 0;
  margin-bottom: 12px;
  padding-bottom: 6px;
  border: 1px solid var(--line);
  border-radius: 7px;
  background: var(--panel);
  overflow: auto;
}
.card > header {
  display: flex;
  justify-content: space-between;
  padding: 9px 12px 5px;
}
.halves {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(480px, 1fr));
  gap: 0 12px;
}

/* Tables */
table {
  width: 100%;
  border-collapse: collapse;
  align-self: start;
}
th,
td {
  height: 24px;
  max-width: 340px;
  padding: 0 12px;
  overflow: hidden;
  text-align: left;
  text-overflow: ellipsis;
  white-space: nowrap;
}
th {
  position: sticky;
  top: 0;
  background: var(--panel);
  box-shadow: inset 0 -1px var(--line);
  color: var(--dim);
  font-size: 12px;
  font-weight: 500;
}
tbody tr:hover,
.row:hover {
  background: var(--raised);
}
tbody tr.chosen,
.row[aria-selected="true"],
li[aria-selected="true"] {
  background: var(--chosen);
}
.number {
  width: 84px;
  min-width: 84px;
  text-align: right;
}
.wide {
  width: 100%;
  max-width: 0;
}
.before {
  color: var(--dim);
}
.after {
  color: var(--good);
}
.pager {
  display: flex;
  align-items: center;
  gap: 6px;
  white-space: nowrap;
}
.meter {
  display: block;
  width: 90px;
  height: 6px;
  border-radius: 3px;
  background: var(--line);
}
.meter > span {
  display: block;
  height: 100%;
  border-radius: 3px;
  background: var(--accent);
}
.swatch {
  display: inline-block;
  width: 9px;
  height: 9px;
  border-radius: 2px;
  background: var(--accent);
}
.swatch + .dim {
  margin-left: 10px;
}

/* The tree. The rows' height is also in entities.js. */
.tree {
  overflow-anchor: none;
}
.rows {
  overflow: clip;
}
.row {
  display: flex;
  align-items: center;
  gap: 8px;
  height: 24px;
  padding-right: 12px;
  white-space: nowrap;
  cursor: default;
}
.twist {
  display: grid;
  flex: none;
  place-items: center;
  width: 20px;
  height: 24px;
  margin-right: -6px;
}
[aria-expanded] > .twist::before {
  content: "";
  padding: 2.5px;
  border: solid var(--dim);
  border-width: 0 1.5px 1.5px 0;
  rotate: -45deg;
}
[aria-expanded="true"] > .twist::before {
  rotate: 45deg;
}
.badge {
  padding: 0 6px;
  border-radius: 8px;
  background: var(--line);
  font-size: 11px;
}
.has {
  margin-left: auto;
  overflow: hidden;
  color: var(--dim);
  font-size: 12px;
  text-overflow: ellipsis;
}

/* The inspector */
input.title {
  border-color: transparent;
  background: none;
  font-size: 14px;
  font-weight: 600;
}
.component {
  padding: 6px 12px 8px;
  border-bottom: 1px solid var(--line);
}
.component > header {
  display: flex;
  align-items: center;
  gap: 8px;
  height: 24px;
  white-space: nowrap;
}
.component h3,
.writer,
.label {
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}
.writer {
  flex: 1;
  color: var(--dim);
  font-size: 12px;
  text-align: right;
}
.writer.fresh {
  color: var(--warn);
}
.field {
  display: flex;
  align-items: center;
  gap: 8px;
  min-height: 24px;
}
.label {
  flex: none;
  width: 134px;
  padding-left: 21px;
  color: var(--dim);
}
.field > input:not([type]),
.field > select {
  flex: 1;
  height: 22px;
  padding: 0 6px;
  border-color: transparent;
  font: var(--code);
}
.field > a {
  max-width: 45%;
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}
.links {
  align-items: baseline;
  line-height: 24px;
}
.links > span:last-child {
  display: flex;
  flex-wrap: wrap;
  gap: 0 10px;
  align-items: baseline;
}
.bytes {
  padding: 3px 0 0 21px;
  color: var(--dim);
  overflow-wrap: anywhere;
}

/* Queries */
.complete {
  position: relative;
  font: var(--code);
}
.complete input {
  width: 100%;
}
.complete ul {
  position: absolute;
  z-index: 9;
  min-width: 220px;
  margin: 3px 0;
  padding: 3px;
  border: 1px solid var(--line);
  border-radius: 6px;
  background: var(--panel);
  box-shadow: 0 4px 18px #0003;
  list-style: none;
}
.complete ul:empty {
  display: none;
}
.complete li {
  display: flex;
  justify-content: space-between;
  gap: 20px;
  padding: 4px 6px;
  border-radius: 4px;
  cursor: pointer;
}
.mistake {
  display: grid;
  gap: 6px;
  padding: 12px 22px;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
mark {
  background: color-mix(in srgb, var(--bad) 20%, transparent);
  color: inherit;
  text-decoration: underline wavy var(--bad);
}
.syntax {
  column-gap: 16px;
  color: var(--dim);
  font-size: 12px;
}
.syntax code {
  color: var(--text);
}

/* Charts and graphs */
.chart {
  position: relative;
  min-height: 150px;
  margin: 0 12px 6px;
  font-size: 11px;
}
.chart svg {
  position: absolute;
  top: 17px;
  left: 0;
  width: 100%;
  height: calc(100% - 17px);
  border-block: 1px solid var(--line);
}
.lane {
  display: flex;
  align-items: center;
  padding: 2px 12px;
}
.lane > span {
  width: 70px;
}
.lane > div {
  position: relative;
  flex: 1;
  height: 20px;
  background: var(--raised);
}
.lane > div > span {
  position: absolute;
  min-width: 1px;
  height: 100%;
  overflow: hidden;
  box-shadow: inset -1px 0 #0003;
  color: #10141a;
  font-size: 11px;
  line-height: 20px;
  text-indent: 4px;
  white-space: nowrap;
}
.graph {
  padding: 0 2px;
  overflow: auto;
}
.graph text {
  fill: var(--dim);
  font-size: 11px;
}
.graph text.name {
  fill: var(--text);
  font-size: 12px;
  font-weight: 600;
}
.box rect {
  fill: var(--raised);
  stroke: var(--faint);
}
.box.clean rect {
  stroke: var(--good);
}
.box.dirty rect {
  fill: color-mix(in srgb, var(--warn) 12%, var(--panel));
  stroke: var(--warn);
  stroke-dasharray: 4 2;
}
.arrow path,
.band path {
  fill: none;
  stroke: var(--faint);
}
.arrow text {
  text-anchor: end;
  paint-order: stroke;
  stroke: var(--panel);
  stroke-width: 3;
}
.arrow:hover path {
  stroke: var(--accent);
}
.band path {
  stroke-dasharray: 2 4;
}

/* History */
.sliders {
  padding: 8px 12px;
  border-bottom: 1px solid var(--line);
}
.slider {
  display: grid;
  grid-template-columns: 100px 1fr 100px;
  gap: 12px;
  height: 28px;
  margin: 0;
}
)page"},
{"/page/widgets.js", "text/javascript; charset=utf-8", R"page(// Small pieces that several views use.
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
)page"},
};
// clang-format on

} // namespace tessera::detail::exploring
