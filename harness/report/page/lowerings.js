/* What `qualify` found about the host's own instructions. */

const DEFAULT_MODE = 0x1c0;

/** @param {Lowering} lowering @returns {[tone: string, label: string]} */
function trustIn(lowering) {
  switch (lowering.verdict) {
    case "exact": return ["good", "Exact"];
    case "wrong": return ["bad", "Not exact"];
    case "partly": return ["warn", `Exact in ${lowering.exact_modes.length} of ${lowering.modes_tried} classes`];
    default: return ["quiet", "Not on this device"];
  }
}

/** @param {Counterexample} example */
function counterexampleView({ instruction, mode, message, inputs, expected, actual }) {
  return element("small", element("code", instruction), ` in MODE ${mode}`, ...(message ? [`: ${message}`]
    : [" on ", element("code", inputs?.join(" ")), " gives ", element("code", actual), ", not ", element("code", expected)]));
}

/** @param {Lowering | undefined} lowering */
function loweringCell(lowering) {
  if (!lowering) return element("td", element("span.pill.quiet", "Not tried"));
  const [tone, label] = trustIn(lowering);
  const verdict = element(`span.pill.${tone}`, label);
  if (!lowering.counterexample) return element("td", verdict);
  const partly = lowering.verdict === "partly";
  const byDefault = lowering.exact_modes.some((mode) => Number(mode) === (DEFAULT_MODE & Number(lowering.mode_bits)));
  return element("td", element("details",
    element("summary", verdict, partly && element("span.aside", byDefault ? "with 0x1c0" : "not 0x1c0")),
    partly && element("small", `Exact where MODE & ${lowering.mode_bits} is ${lowering.exact_modes.join(", ")}.`),
    counterexampleView(lowering.counterexample)));
}

/** @param {Run[]} runs */
function showLowerings(runs) {
  const qualified = runs.filter((run) => run.profile?.lowerings?.length);
  byId("trust").hidden = qualified.length === 0;
  byId("unqualified").hidden = qualified.length > 0 || runs.every((run) => !run.vulkan);
  const all = new Map(qualified.flatMap((run) => run.profile?.lowerings ?? []).map((one) => [one.name, one]));
  byId("lowerings").append(element("tr", element("th", "Host instructions"), ...qualified.map(deviceHeading)));
  for (const [name, { description }] of all)
    byId("lowerings").append(element("tr", element("td", description, " ", element("code.aside", name)),
      ...qualified.map((run) => loweringCell(run.profile?.lowerings?.find((one) => one.name === name)))));
}
