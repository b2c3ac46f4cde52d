/** All that the page draws from. */
type State = {
  /** With none, the start page is shown. */
  shown: Shown | null;
  /** What `boardjudge view` was started with, or what an offline file holds. */
  own: Opening | null;
  /** What the browser's storage has, the latest first. */
  recent: Work[];
  /** A link to a game whose file the page does not have. */
  wanted: { id: string; name: string; index: number } | null;
  /** Games of which the user is to pick one, and the words that narrow the list. */
  offer: { name: string; games: Offered[]; words: string } | null;
  /** What is being opened. */
  progress: string;
  error: Message | null;
  notice: Message | null;
};

type Message = { text: string; link?: string; remedy?: [label: string, action: () => unknown] };

type Offered = { label: string; name: string; file: Blob };

/** What the browser's storage keeps of a game or an analysis, besides its `Files`. */
type Work = {
  key: string;
  kind: "game" | "analysis";
  /** A game's id in links. */
  id: string;
  /** The name of the file that it came from, if any. */
  name: string;
  title: string;
  /** The frame that is shown, and its name. */
  index: number;
  heading: string;
  /** When it was last used, in milliseconds since 1970. */
  used: number;
  /** It changes whenever its `Files` do. */
  revision: string;
  /** Which tab last changed its files, its queue or its texts, and for which time. */
  stamp: string;
  /** Whether it began from a view of a game that shows more than everybody may see. */
  hasSecrets: boolean;
  /** Whether the user has put work into it. Only what has none is ever dropped to make room. */
  hasWork: boolean;
  /** What the user has asked for, and the judge has not yet answered. */
  queue: Task[];
  /** The order that is half given. */
  clicks: string[];
  /** The texts in the fields for orders and for edits. */
  typed: Record<Field, string>;
  isEditing: boolean;
  filter: { kind: string; seat: string; words: string };
};

type Files = {
  /** A dropped game's file, gzipped. */
  packed?: ArrayBuffer;
  /** An analysis's game file, and what Undo and Redo go back to. */
  file: string;
  undo: Snapshot[];
  redo: Snapshot[];
};

type Snapshot = { step: number; file: string };

type Field = "orders" | "edits";

/** A step is a judged phase or an edit. */
type Task = { action: Action | "undoOrders" | "redoOrders" | "undoStep" | "redoStep"; typedIn?: Field };

/** A game or an analysis that is open. */
type Shown = {
  work: Work;
  files: Files;
  outline: Outline;
  /** For a game, and not an analysis. */
  opening?: Opening;
  /** Whose view of a dropped game is shown: nothing for everybody's, `private`, or a seat's code after `@`. */
  seenBy: string;
  /** The frames that have been drawn, by their indexes. */
  frames: Map<number, DrawnFrame>;
  /** The large parts of the latest of them, by their keys. */
  parts: Map<string, string>;
  /** The request for more frames that is under way. */
  loading?: Promise<void>;
  /** The index of the judged order that is explained. */
  explained?: number;
  board?: Board;
  /** The work on the queue that is under way. */
  running?: Promise<void>;
  /** Other ways to give the order that has just been given. */
  alternatives: Choice[];
  /** Why the last click on the map led nowhere. */
  hint: string;
  /** What the editor's lists show. */
  editor: { power: string; place: string; phase: string };
  evaluation?: Analysis;
  review?: Review;
  /** These count the changes after which an evaluation, or a review, no longer holds. */
  changes: { evaluation: number; review: number };
  /** The advice that has been asked for and has not come. */
  awaited: Set<"evaluation" | "review">;
};

type DrawnFrame = Omit<Frame, "picture" | "panels"> & { picture: string[]; panels: string[] };

type Choice = Board["choices"][number];

/** An element as it should be. See `dom.js`. */
type View = { tag: string; props: Record<string, unknown>; children: (View | string)[] };

type Child = View | string | false | null | undefined | Child[];

/** What the menu shows of an entry of `api/v1/variants`. */
type ListedVariant = {
  name: string;
  description: string | null;
  powers: string[];
  provinces: number;
  features: string[];
};
