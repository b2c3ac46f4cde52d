// `cargo xtask api` makes this file from the types in `app/src`.

type Action =
  | "judge"
  | {
      begin: {
        [k: string]: unknown;
      };
    }
  | {
      reopen: number;
    }
  | {
      restore: number;
    }
  | {
      order: string;
    }
  | {
      withdraw: string;
    }
  | {
      edit: string;
    }
  | {
      suggest: string;
    };

interface Messages {
  action: Action;
  analysis: Analysis;
  panel: Panel;
}
interface Analysis {
  board: Board;
  faults: string[];
  /**
   * The timeline's frames replace those from this step on.
   */
  since: number;
  timeline: Timeline;
}
/**
 * What the page needs to take the next orders.
 */
interface Board {
  /**
   * Each legal order, and what one picks to give it: provinces, whose codes follow an `@`, and words.
   */
  choices: [string, string[]][];
  /**
   * Why each other line of play was left.
   */
  lines: string[];
  /**
   * The provinces that have a unit.
   */
  occupied: string[];
  /**
   * One for each power that is to order.
   */
  pending: PendingOrders[];
  /**
   * A request that begins an analysis here.
   */
  request: {
    [k: string]: unknown;
  };
  step: number;
}
interface PendingOrders {
  advice: string[];
  orders: string[];
  /**
   * The power's place in the timeline's `seats`.
   */
  seat: number;
}
interface Timeline {
  /**
   * The game file, from which an analysis begins.
   */
  file: string | null;
  frames: Frame[];
  game: string;
  /**
   * What the scores count.
   */
  measure: string;
  /**
   * Whatever frames have in common, such as the layers of their pictures, by its hash.
   */
  parts: {
    [k: string]: string;
  };
  /**
   * The places that can be clicked, by their codes.
   */
  places: {
    [k: string]: Place;
  };
  seats: Seat[];
  title: string;
}
interface Frame {
  entries: Entry[];
  name: string;
  /**
   * The keys of parts that each hold a `Panel` in JSON.
   */
  panels: string[];
  /**
   * The keys of its parts.
   */
  picture: string[];
  scores: number[];
  status: string;
  step: number;
}
/**
 * An order, or an event.
 */
interface Entry {
  /**
   * The place of the ordered unit, and then of those that bore on its outcome.
   */
  causes?: string[];
  explanation?: string | null;
  /**
   * Whom it concerns, by their places in `seats`.
   */
  seats: number[];
  /**
   * An order's outcome, or an event's flow.
   */
  tags: string[];
  text: string;
}
interface Place {
  centre: boolean;
  name: string;
  /**
   * The id of its shape in the pictures.
   */
  shape: string;
  /**
   * The units that could stand there.
   */
  units: string[];
}
interface Seat {
  colour: string;
  name: string;
}
/**
 * What a player or the bank holds.
 */
interface Panel {
  heading: string;
  /**
   * Each has a label and a text.
   */
  rows: [string, string][];
  summary: string;
}
