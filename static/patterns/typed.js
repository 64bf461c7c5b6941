// A profile as the search takes it.

/** @param {ArrayLike<number>} values NaN is missing */
export const typed = (values) =>
  Array.from(values, (value) => (Number.isFinite(value) ? Number(value.toPrecision(3)) : "NA")).join(", ");
