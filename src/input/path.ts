/** Where a value stands in a scenario or command, such as `["teams", 0, "groups", 2]`. */
export type Path = readonly (string | number)[];
