// The chosen entity, or else the world's resources, with an editor for each field.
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
