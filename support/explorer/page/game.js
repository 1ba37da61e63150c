// The link to the game, and the state that the views share.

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
