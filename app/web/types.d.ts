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
    }
  | {
      adopt: {
        orders: string[];
        power: string;
      };
    };

interface Messages {
  action: Action;
  analysis: Analysis;
  panel: Panel;
  review: Review;
  update: BoardUpdate;
}
/**
 * What the search makes of a position.
 */
interface Analysis {
  effort: number;
  phase: string;
  powers: Outlook[];
}
/**
 * One power's prospects, if every power plays as the search would.
 */
interface Outlook {
  /**
   * How many centres it owns.
   */
  centres: number;
  /**
   * How many it can expect to own in the coming years.
   */
  heading_for: number;
  /**
   * The likeliest is first. There is none if it has nothing to order.
   */
  plans: Plan[];
  power: string;
  /**
   * Its share of the game, from 0 to 1, unless the caller has given another valuation.
   */
  value: number;
}
/**
 * A power's orders for one phase, and its prospects if it gives them.
 */
interface Plan {
  heading_for: number;
  orders: string[];
  /**
   * How often the search would give exactly these orders.
   */
  probability: number;
  value: number;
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
/**
 * What the search makes of the orders of a game.
 */
interface Review {
  effort: number;
  /**
   * The costliest is first.
   */
  mistakes: Mistake[];
  /**
   * How many were reviewed.
   */
  phases: number;
  powers: ReviewedPower[];
}
/**
 * One power's orders in one phase, for which the search has found clearly better ones.
 */
interface Mistake {
  better: Plan;
  /**
   * By how much the better plan's `heading_for` is greater.
   */
  centres_lost: number;
  /**
   * The orders in which the plans differ.
   */
  changes: ChangedOrder[];
  /**
   * Whether the power gave no order at all.
   */
  missed: boolean;
  phase: string;
  played: Plan;
  power: string;
  /**
   * Counted from one, as in `--phase 'step 7'`.
   */
  step: number;
  /**
   * By how much its `value` is.
   */
  value_lost: number;
}
/**
 * An order and the one to give in its place. Among builds and removals, either can be missing.
 */
interface ChangedOrder {
  better: string | null;
  played: string | null;
}
/**
 * The sums of all of one power's mistakes, listed or not.
 */
interface ReviewedPower {
  centres_lost: number;
  /**
   * In how many phases it had something to order.
   */
  decisions: number;
  mistakes: number;
  power: string;
  value_lost: number;
}
interface BoardUpdate {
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
  /**
   * Its name in JSON.
   */
  code: string;
  colour: string;
  name: string;
}
