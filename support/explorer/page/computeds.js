// The graph of computeds and groups: which are dirty, and what each refresh cost.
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
