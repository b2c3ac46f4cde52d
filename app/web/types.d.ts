// `cargo xtask api` makes this file from the types in `app/src`.

type Action =
  | "judge"
  | {
      begin: {
        [k: string]: unknown;
      };
    }
  | "look"
  | {
      reopen: number;
    }
  | {
      restore: number;
    }
  | {
      orders_of: string;
    }
  | {
      resume: number;
    }
  | {
      order: string;
    }
  | {
      withdraw: {
        order: string;
        power: string;
      };
    }
  | {
      waive: string;
    }
  | {
      edit: string;
    }
  | {
      put: {
        place: string;
        power: string;
        unit: string;
      };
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
  opening: Opening;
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
 * All that the page is told when it opens a game.
 */
interface Opening {
  /**
   * The file itself, if the analysis board has saved it.
   */
  analysis: string | null;
  /**
   * Whether it shows anything that everybody may not see.
   */
  has_secrets: boolean;
  /**
   * It tells the game from others in a link.
   */
  id: string;
  /**
   * The name of the file.
   */
  name: string;
  outline: Outline;
  /**
   * How the game has ended, or where its record stops.
   */
  stop: string;
}
interface Outline {
  /**
   * Whether an analysis can begin in any of its frames.
   */
  can_be_analysed: boolean;
  game: string;
  /**
   * One for each frame.
   */
  headings: Heading[];
  /**
   * Whether fog of war hides all of the board.
   */
  is_all_hidden: boolean;
  log: LogLine[];
  /**
   * What the scores count.
   */
  measure: string;
  /**
   * The places that can be clicked, by their codes.
   */
  places: {
    [k: string]: Place;
  };
  seats: Seat[];
  /**
   * Each face of the Speed Die and what it means, if the game has one.
   */
  speed_die: [string, string][];
  title: string;
}
interface Heading {
  name: string;
  scores: number[];
  /**
   * The step of the game's record that the frame shows.
   */
  step: number;
}
interface LogLine {
  /**
   * The index of the frame that shows it.
   */
  frame: number;
  kind: string;
  /**
   * What begins here that a reader may want to jump to.
   */
  landmark?: string | null;
  /**
   * Whom it concerns, by their places in `seats`.
   */
  seats: number[];
  text: string;
}
interface Place {
  centre: boolean;
  /**
   * The id of each coast's shape, by the coast's code.
   */
  coasts: {
    [k: string]: string;
  };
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
  file: string;
  /**
   * The frames before the one with this index are as they were.
   */
  first_changed: number;
  /**
   * The last of those that have changed.
   */
  frames: Frames;
  outline: Outline;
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
   * How the game has ended, if it has.
   */
  end: string | null;
  /**
   * What tells each other line of play from this one.
   */
  lines: string[];
  /**
   * The provinces that have a unit.
   */
  occupied: string[];
  /**
   * One for each power that is to order, or has orders on file.
   */
  pending: PendingOrders[];
  /**
   * The code of the present phase.
   */
  phase: string;
  /**
   * The code and the name of each phase that the editor offers.
   */
  phases: [string, string][];
  /**
   * A request that begins an analysis here, if the service knows the variant by its name.
   */
  request: {
    [k: string]: unknown;
  } | null;
  step: number;
}
interface PendingOrders {
  advice: string[];
  can_waive: boolean;
  /**
   * Its builds or removals, in words.
   */
  due: string | null;
  orders: string[];
  /**
   * The power's place in the outline's `seats`.
   */
  seat: number;
}
/**
 * Some frames that follow each other.
 */
interface Frames {
  /**
   * The index of the first.
   */
  first: number;
  frames: Frame[];
  /**
   * Whatever they have in common, such as the layers of their pictures, is here once.
   */
  parts: Part[];
}
interface Frame {
  /**
   * The changes that were made to the position since the frame before.
   */
  edits: string[];
  orders: JudgedOrder[];
  /**
   * The indexes of parts that each hold a `Panel` in JSON.
   */
  panels: number[];
  /**
   * The indexes of its parts.
   */
  picture: number[];
  status: string;
}
interface JudgedOrder {
  /**
   * The place of the ordered unit, and then of those that bore on its outcome.
   */
  causes: string[];
  explanation: string;
  outcome: string[];
  /**
   * Who gave it, by the place in `seats`.
   */
  seat: number | null;
  text: string;
}
/**
 * A large part has a key, by which the page can say that it has the text already.
 */
interface Part {
  key?: string | null;
  text?: string | null;
}
