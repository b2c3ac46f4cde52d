// What `app/src/viewer` sends.

interface Timeline {
  title: string;
  game: "diplomacy" | "monopoly";
  measure: string;
  seats: Seat[];
  places: Record<string, Place>;
  parts: Record<string, string>;
  frames: Frame[];
  file: string | null;
}

interface Seat {
  name: string;
  colour: string;
}

interface Place {
  name: string;
  shape: string;
  centre: boolean;
  units: string[];
}

interface Frame {
  name: string;
  step: number;
  picture: string[];
  scores: number[];
  status: string;
  entries: Entry[];
  panels: string[];
}

interface Entry {
  text: string;
  tags: string[];
  seats: number[];
  explanation?: string;
  causes?: string[];
}

interface Panel {
  heading: string;
  summary: string;
  rows: [label: string, text: string][];
}

type Choice = [order: string, clicks: string[]];

interface Board {
  step: number;
  choices: Choice[];
  pending: { seat: number; orders: string[]; advice: string[] }[];
  occupied: string[];
  lines: string[];
  request: object;
}

type Action =
  | "judge"
  | { begin: object }
  | { reopen: number }
  | { restore: number }
  | { order: string }
  | { withdraw: string }
  | { edit: string }
  | { suggest: string };

/** Resolves to whether all of the action was carried out. */
type Act = (action: Action) => Promise<boolean>;

interface Analysis {
  timeline: Timeline;
  since: number;
  faults: string[];
  board: Board;
}
