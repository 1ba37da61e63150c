// Takes the paused world back through the game's ring, and shows what differs between two frames.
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
