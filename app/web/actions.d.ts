/** Resolves to whether all of the action was carried out. */
type Act = (action: Action) => Promise<boolean>;

type Choice = Board["choices"][number];
