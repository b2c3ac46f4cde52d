/** Resolves to whether all of the action was carried out. */
type Act = (action: Action) => Promise<boolean>;

/** What the analysis board shows of the search's advice, and the buttons that ask for it. */
type Advice = { evaluation?: Analysis; buttons: HTMLElement[]; cards: HTMLElement[] };

type Choice = Board["choices"][number];

/** What the menu shows of an entry of `api/v1/variants`. */
type ListedVariant = {
  name: string;
  description: string | null;
  powers: string[];
  provinces: number;
  features: string[];
};
