// A query typed by name, with completion, and a live table of its matches.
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
