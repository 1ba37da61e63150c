// Where a frame's time goes: by system, by thread, and in the order that the schedule chose.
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
