// The bytes that archetypes and types hold, and how much of that is in use.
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
