// What the JSON routes answer. docs/explorer-routes.md describes them.

interface Mention {
  id: string;
  name: string;
}
interface Paged<Row> {
  total: number;
  rows: Row[];
}
interface Shown {
  text?: string;
  entity?: Mention;
}

interface Status {
  frame: number;
  edits: number;
  entities: number;
  paused: boolean;
  read_only: boolean;
  rewound_to: number | null;
}
interface Types {
  components: { name: string; addable: boolean }[];
  relations: string[];
}
interface TreeRow extends Mention {
  depth: number;
  children: number;
  enabled: boolean;
  components: string;
}

interface Field {
  path: string;
  kind: "number" | "boolean" | "text" | "entity" | "enum" | "length";
  text: string;
  choices?: string[];
  entity?: Mention;
  alive?: boolean;
}
interface Component extends Shown {
  name: string;
  enabled?: boolean;
  fields?: Field[];
  changed_by?: string;
  changed_in?: number;
}
interface Links {
  name: string;
  total: number;
  entities: (Mention & { data?: string })[];
}
interface Entity extends Mention {
  enabled: boolean;
  components: Component[];
  targets: Links[];
  sources: Links[];
}

interface Table extends Paged<Mention & { cells: (Shown | null)[] }> {
  columns: string[];
}

interface System {
  name: string;
  enabled: boolean;
  reads: string[];
  writes: string[];
}
interface Step {
  title: string;
  systems: System[];
  wave: number;
  notes: string[];
  waits_for: { step: number; reason: string }[];
  times: number[];
}
interface Stage {
  phase: string;
  first_step: number;
  step_count: number;
  applies: string[];
  reason: string;
}
interface Schedule {
  id: number;
  ignores_pause: boolean;
  times: number[];
  command_times: number[];
  steps: Step[];
  stages: Stage[];
}
interface Span {
  name: string;
  thread: number;
  depth: number;
  start: number;
  end: number;
}

interface Footprint {
  name: string;
  entities: number;
  used: number;
  held: number;
}
interface Computed {
  id: number;
  name: string;
  dirty: boolean;
  eager: boolean;
  incremental: boolean;
  refreshes: number;
  last_cost: number;
  reads: string[];
  inputs: number[];
}
interface Change {
  change: string;
  component: string;
  entity?: Mention;
  before?: Shown;
  after?: Shown;
}

interface Routes {
  status: Status;
  types: Types;
  tree: Paged<TreeRow>;
  entity: Entity;
  resources: { components: Component[] };
  query: Table;
  frame: { schedules: Schedule[]; spans: Span[] };
  memory: { archetypes: Footprint[]; types: Footprint[]; entity_table: number };
  computeds: { computeds: Computed[] };
  history: { frames: number[] };
  diff: Paged<Change> & { counts: Record<string, number> };
  scene: { text: string; left_out: string[] };
  create: { id: string };
}

interface View {
  title: string;
  hasInspector?: boolean;
  refresh(): Promise<void>;
  render(): import("./dom.js").Child;
}
