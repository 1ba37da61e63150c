// The frame of the page: its tabs, the game's controls, the keys, and the loop that asks for news.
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
