/** @type {Run[]} */
const RUNS = JSON.parse(byId("runs").textContent ?? "");
showSummary(RUNS);
showBrowser(RUNS);
