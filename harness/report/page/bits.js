/** @type {Record<string, number[]>} the widths of a type's fields, from the top */
const FIELDS = {
  f16: [16, 1, 5, 10],
  pk_f16: [1, 5, 10, 1, 5, 10],
  f32: [1, 8, 23],
  f64: [1, 11, 52],
};

/** @param {string} hex */
function binary(hex) {
  return [...hex].map((digit) => parseInt(digit, 16).toString(2).padStart(4, "0")).join("");
}

/**
 * A word, field by field, with the bits lit that differ from the other word.
 * @param {string} word @param {string} other @param {Mismatch} mismatch @param {string} tone
 */
function bitsOf(word, other, mismatch, tone) {
  const [bits, otherBits, open] = [word, other, mismatch.left_out ?? ""].map(binary);
  const widths = FIELDS[mismatch.type ?? ""] ?? Array(Math.ceil(bits.length / 8)).fill(8);
  let at = 0;
  const fields = widths.map((width) => {
    const field = element("span.field");
    for (const end = Math.min(at + width, bits.length); at < end; at++) {
      if (open[at] === "1") field.append(element("span.open", bits[at]));
      else field.append(bits[at] === otherBits[at] ? bits[at] : element("mark", bits[at]));
    }
    return field;
  });
  return element(`span.bits.${tone}`, ...fields);
}

/** @param {Mismatch} mismatch */
function mismatchView(mismatch) {
  const { expected, actual } = mismatch;
  const operands = Object.entries(mismatch.inputs).map(([place, word]) =>
    element("span", element("small", `${place} `), word));
  return element("div.mismatch",
    element("div", element("code", element("b", mismatch.output), " "),
            element("small", `row ${mismatch.row} · MODE ${mismatch.mode} · ${mismatch.origin}`)),
    element("div.operands", ...operands),
    element("div.words",
      element("small", "expected"), element("span", expected), element("small", mismatch.expected_as),
      bitsOf(expected, actual, mismatch, "good"),
      element("small", "actual"), element("span", actual), element("small", mismatch.actual_as),
      bitsOf(actual, expected, mismatch, "bad")));
}
