/* The opcode table and the list of cases. Only a page of each is ever in the document, and a case's details are
 * made when it is opened, so a run in which everything failed costs no more to show than a clean one. */

/** @typedef {{test: Case, column: number, opcode: string, rank: number, text?: string}} Entry */

const OPCODES_AT_FIRST = 10;
const CASES_AT_FIRST = 50;
const MORE_AT_A_TIME = 200;
const NO_OPCODE = "(none)";
const STANDINGS = { known: "known", changed: "not as in the baseline", fixed: "unexpected pass" };

/** @param {string} a @param {string} b */
function byText(a, b) {
  return Number(a > b) - Number(a < b);
}

/** @param {string} id */
function control(id) {
  return /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(id));
}

/**
 * What needs attention comes first, and the devices of one case stand together.
 * @param {Run[]} runs
 */
function entriesOf(runs) {
  /** @type {Entry[]} */
  const entries = runs.flatMap((run, column) => run.cases.map((test) => ({
    test, column, opcode: test.opcode ?? NO_OPCODE,
    rank: STATUSES.indexOf(test.status) + (isUnexpected(test) ? 0 : STATUSES.length),
  })));
  return entries.sort((a, b) => a.rank - b.rank || byText(a.test.name, b.test.name));
}

/** @param {Entry} entry */
function searchText(entry) {
  const { name, isa, code, message, mismatches } = entry.test;
  return entry.text ??= [name, entry.opcode, isa, code, message,
    ...(mismatches ?? []).flatMap((one) => [one.expected, one.actual, ...Object.values(one.inputs)])].join(" ").toLowerCase();
}

/**
 * "op:v_add_f32" asks for that opcode alone; any other word may stand anywhere.
 * @param {Entry} entry @param {string} word
 */
function hasWord(entry, word) {
  return word.startsWith("op:") ? entry.opcode.toLowerCase() === word.slice(3) : searchText(entry).includes(word);
}

/** @param {Case} test @param {string} choice */
function hasStatus(test, choice) {
  if (choice === "failed") return isFailure(test.status);
  return choice === "unexpected" ? isUnexpected(test) : test.status === choice;
}

/** @param {Entry[]} entries @param {(entry: Entry) => boolean} wanted */
function opcodeRows(entries, wanted) {
  /** @type {Map<string, Entry[]>} */
  const rows = new Map();
  for (const entry of entries) if (wanted(entry) && !rows.has(entry.opcode)) rows.set(entry.opcode, []);
  for (const entry of entries) rows.get(entry.opcode)?.push(entry);
  return [...rows.values()].sort((a, b) => a[0].rank - b[0].rank || byText(a[0].opcode, b[0].opcode));
}

/** @param {Entry[]} entries of one opcode on one device, the worst first */
function opcodeCell(entries) {
  if (entries.length === 0) return element("td", element("small", "not run"));
  const failures = entries.filter((entry) => isFailure(entry.test.status));
  const passed = sum(entries, (entry) => entry.test.status === "Pass");
  const [tone, text] = failures.length ? [toneOf(failures[0].test.status), `${failures.length} of ${entries.length} failed`]
    : passed ? ["good", `${passed} passed`] : ["quiet", `${entries.length} skipped`];
  return element("td", element(`span.pill.${tone}`, text));
}

/** @param {Entry[]} entries of one opcode @param {Run[]} runs */
function opcodeRow(entries, runs) {
  const columns = runs.map((_, column) => entries.filter((entry) => entry.column === column));
  /** @param {(test: Case) => number | undefined} amount */
  const countCell = (amount) => {
    const most = Math.max(...columns.map((column) => sum(column, (entry) => amount(entry.test))));
    return element("td", element("small", most ? counted(most) : "none"));
  };
  const name = element("button", entries[0].opcode);
  name.onclick = () => {
    control("search").value = `op:${entries[0].opcode}`;
    byId("filters").dispatchEvent(new Event("input"));
  };
  return element("tr", element("td", name), ...columns.map(opcodeCell),
    countCell((test) => test.values?.hardware), countCell((test) => test.values?.model));
}

/** @param {Case} test */
function caseDetail(test) {
  const mismatches = test.mismatches ?? [];
  const wrong = test.wrong ?? 0;
  const facts = [test.isa, test.file, ...ORIGINS.map((origin) => {
    const count = test.values?.[origin];
    return count && counted(count, `${origin} value`);
  }), test.bits_left_out && `${counted(test.bits_left_out, "bit")} not compared`];
  return element("div.detail",
    element("small", facts.filter(Boolean).join(" · ")),
    test.code && element("pre", test.code),
    test.message && element("p", test.message),
    ...mismatches.map(mismatchView),
    wrong > mismatches.length && element("small", `${counted(wrong)} dwords are wrong in all.`),
    test.rerun && element("pre.command", test.rerun));
}

/** @param {Entry} entry @param {Run[]} runs */
function caseView({ test, column }, runs) {
  const gist = test.wrong ? `${counted(test.wrong)} of ${counted(valueCount(test), "value")} wrong`
    : test.message ?? counted(valueCount(test), "value");
  const view = element("details", element("summary",
    element(`span.pill.${toneOf(test.status)}`, test.status), element("code", test.name),
    test.baseline && element(`span.pill.${isUnexpected(test) ? "warn" : "quiet"}`, STANDINGS[test.baseline]),
    element("small", runs.length > 1 && `${runs[column].device} · `, gist)));
  view.addEventListener("toggle", () => view.append(caseDetail(test)), { once: true });
  return view;
}

/**
 * @template T
 * @param {string} id @param {T[]} items @param {number} atFirst @param {(item: T) => HTMLElement} view
 */
function showPaged(id, items, atFirst, view) {
  const list = byId(id), more = byId(`more-${id}`);
  /** @param {number} count */
  const extend = (count) => {
    list.append(...items.slice(list.children.length, list.children.length + count).map(view));
    const left = items.length - list.children.length;
    more.hidden = left === 0;
    more.textContent = left > MORE_AT_A_TIME ? `Show ${MORE_AT_A_TIME} more of ${counted(left)}` : `Show the other ${left}`;
  };
  list.replaceChildren();
  more.onclick = () => extend(MORE_AT_A_TIME);
  extend(atFirst);
}

/** @param {Entry[]} entries @param {Run[]} runs */
function showMatches(entries, runs) {
  const words = control("search").value.toLowerCase().split(/\s+/).filter(Boolean).map((word) => word.replace(/^0x/, ""));
  const [status, origin, device] = ["status", "origin", "device"].map((id) => control(id).value);
  /** @param {Entry} entry */
  const wanted = (entry) => (!device || entry.column === Number(device)) &&
    (!status || hasStatus(entry.test, status)) &&
    (!origin || Boolean(entry.test.values?.hardware) === (origin === "hardware")) &&
    words.every((word) => hasWord(entry, word));
  const matches = entries.filter(wanted), rows = opcodeRows(entries, wanted);
  byId("opcode-count").textContent = counted(rows.length);
  byId("case-count").textContent = matches.length === entries.length ? counted(entries.length)
    : `${matches.length ? counted(matches.length) : "none"} of ${counted(entries.length)}`;
  showPaged("opcodes", rows, OPCODES_AT_FIRST, (row) => opcodeRow(row, runs));
  showPaged("cases", matches, CASES_AT_FIRST, (entry) => caseView(entry, runs));
  if (matches.length > 0 && matches[0].test.status !== "Pass") byId("cases").children[0].setAttribute("open", "");
}

/** @param {Entry[]} entries @param {Run[]} runs */
function fillFilters(entries, runs) {
  const choices = [["Any failure", "failed"], ...STATUSES.map((status) => [status, status])];
  if (runs.some((run) => run.baseline)) choices.unshift(["Not as the baseline", "unexpected"]);
  control("status").append(new Option("Any status", ""));
  for (const [label, choice] of choices) {
    const count = sum(entries, (entry) => hasStatus(entry.test, choice));
    if (count) control("status").append(new Option(`${label} (${counted(count)})`, choice));
  }
  control("device").append(new Option("Any device", ""),
    ...runs.map((run, column) => new Option(`${run.device} · ${setupOf(run)}`, String(column))));
  control("device").hidden = runs.length === 1;
}

/** @param {Run[]} runs */
function showBrowser(runs) {
  const entries = entriesOf(runs);
  fillFilters(entries, runs);
  byId("opcode-head").append(element("tr", element("th", "Opcode"), ...runs.map(deviceHeading),
    element("th", "Hardware values"), element("th", "Model values")));
  byId("filters").oninput = () => showMatches(entries, runs);
  byId("filters").onsubmit = (event) => event.preventDefault();
  showMatches(entries, runs);
}
