// The limits of a pick's answer. The API's description names them, and must not load the finders for that.

export const MAX_SHOWN_ITEMS = 5;
export const MAX_SHOWN_ELEMENTS = 2000;
