/** @type {Status[]} the worst first */
const STATUSES = ["Crash", "Timeout", "Flake", "Fail", "Unsupported", "Skip", "Pass"];
/** @type {Origin[]} */
const ORIGINS = ["hardware", "manual", "host", "model"];

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Strings become text nodes, so nothing from a case is ever read as markup.
 * @param {string} tag with its classes, as in "span.pill.bad"
 * @param {...(Node | string | false | undefined)} children
 */
function element(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.className = classes.join(" ");
  for (const child of children) if (child) node.append(child);
  return node;
}

const NUMBERS = new Intl.NumberFormat("en-US");

/** @param {number} count @param {string} [noun] */
function counted(count, noun) {
  return NUMBERS.format(count) + (noun ? ` ${noun}${count === 1 ? "" : "s"}` : "");
}

/** @template T @param {T[]} items @param {(item: T) => number | boolean | undefined} amount */
function sum(items, amount) {
  return items.reduce((total, item) => total + Number(amount(item) ?? 0), 0);
}

/** @param {Status} status */
function isFailure(status) {
  return status !== "Pass" && status !== "Skip";
}

/**
 * Whether it fails the gate.
 * @param {Case} test
 */
function isUnexpected(test) {
  return test.baseline ? test.baseline !== "known" : isFailure(test.status);
}

/** @param {Status} status */
function toneOf(status) {
  return { Pass: "good", Skip: "quiet", Unsupported: "warn", Fail: "bad", Crash: "grave", Timeout: "grave", Flake: "grave" }[status];
}

/** @param {Case} test */
function valueCount(test) {
  return sum(ORIGINS, (origin) => test.values?.[origin]);
}

/**
 * What tells two runs on devices of one name apart.
 * @param {Run} run
 */
function setupOf(run) {
  return [run.driver, run.settings].filter(Boolean).join(" · ");
}

/** @param {Run} run */
function deviceHeading(run) {
  return element("th", run.device, element("small", setupOf(run)));
}
