/** A gateway lists thousands, and drawing them all would stall the page at each key. */
export const SHOWN_MODELS = 100
