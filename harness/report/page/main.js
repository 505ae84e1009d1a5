const RESULTS = JSON.parse(byId("results").textContent ?? "");
/** @type {Run[]} */
const RUNS = RESULTS.runs ?? [RESULTS];
showSummary(RUNS);
showLowerings(RUNS);
showBrowser(RUNS);
