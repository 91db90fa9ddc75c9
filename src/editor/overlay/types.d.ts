// What the overlay and `api.rs` say to one another.

/** A part of a page. Elements and texts refer to elements by index. */
export interface View {
  url: string;
  /** When the page last heard from its server, in milliseconds since 1970. */
  since: number;
  elements: ViewElement[];
  texts: ViewText[];
}

export interface ViewElement {
  /** Absent for `body` and `head`. */
  parent?: number;
  tag: string;
  id?: string;
  classes?: string[];
  nth: number;
  hint?: Hint;
}

export interface ViewText {
  element: number;
  text: string;
  /** For a text beside elements: its place among its parent's runs and spans. */
  run?: number;
  attribute?: string;
  /** The name or property of a `meta` element. */
  meta?: string;
}

/** Where a dev build says that an element was written. */
export interface Hint {
  file: string;
  /** The line and column of the start tag's first character, or of the one after its last. */
  start?: [number, number];
  end?: [number, number];
}

export interface Place {
  file: string;
  line: number;
}

/** A place with the lines around it. */
export interface Excerpt extends Place {
  first: number;
  lines: string[];
}

/** Why not, in plain words. */
export interface Reason {
  code: string;
  why: string;
  advice: string;
  /** The engine's own sentence, for a developer. */
  detail: string;
  places: Place[];
}

/** A catalog's message in another language. */
export interface Translation {
  language: string;
  file: string;
  /** `null` where the catalog lacks the message. */
  text: string | null;
}

export interface Languages {
  /** The language of the text that the page shows. */
  shown: string | null;
  /** What to say of a page that shows the text from another language's file. */
  fallback: string | null;
  others: Translation[];
}

export interface Verdict {
  state: 'editable' | 'trial' | 'twins' | 'locked';
  place?: Place;
  /** What else will change. */
  effects: string[];
  languages: Languages;
  /** The twins to choose among. */
  places: Excerpt[];
  reason?: Reason;
}

export interface Retranslation extends Words {
  language: string;
  file: string;
}

export interface Save {
  view: View;
  edits: { text: number; new: string; translations: Retranslation[] }[];
  chosen?: Place;
}

/** A trial waits for a look at `page`. The times are in milliseconds. */
export interface Look {
  state: 'look';
  turn: number;
  page: string;
  calm: number;
  limit: number;
}

export type Progress =
  | Look
  | { state: 'saved'; files: string[]; notes: string[] }
  | { state: 'twins'; places: Excerpt[] }
  | { state: 'refused'; reason: Reason };

export interface Words {
  old: string;
  new: string;
}

export interface Edit {
  id: string;
  time: number;
  page?: string;
  words: Words[];
  files: string[];
  hunks: (Place & { before: string; after: string })[];
  /** The saves that made it. */
  entries: string[];
  undone: boolean;
  committed: boolean;
  /** Why a commit would leave it out. */
  left: string | null;
}

/** An edit that needs a developer. */
export interface Wish {
  id: string;
  page: string;
  words: Words[];
  reason: Reason;
}

export interface Changes {
  edits: Edit[];
  wishes: Wish[];
  /** How many edits a commit would hold, if git can make one. */
  uncommitted: number | null;
}

export interface Renaming {
  renamed: (Place & { excerpt: string })[];
  left: (Place & { excerpt: string; reason: string })[];
  /** Names this very preview, so that only what was reviewed is written. */
  digest: string;
}

/** Each route, with what it takes and what it gives. */
export interface Routes {
  verdicts: [{ view: View; texts: number[] }, Verdict[]];
  save: [Save & { job: string }, Progress];
  follow: [{ job: string; turn?: number; seen?: unknown; unseen?: string }, Progress];
  /** Whether the site has opened a socket or an event stream, as hot reload does. */
  hot: [object, boolean];
  changes: [object, Changes];
  undo: [{ id: string }, null];
  redo: [{ id: string }, null];
  discard: [{ id: string }, null];
  batch: [object, unknown];
  commit: [{ branch?: string }, string];
  renaming: [Words, Renaming];
  rename: [Words & { digest: string }, null];
}
