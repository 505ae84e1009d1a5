const MISSING_NAMES_SHOWN = 10;

/** @param {Run[]} runs @returns {[tone: string, headline: string]} */
function verdictOf(runs) {
  const cases = runs.flatMap((run) => run.cases);
  const unexpected = sum(cases, isUnexpected) + sum(runs, (run) => run.baseline?.missing.length);
  const known = sum(cases, (test) => test.baseline === "known");
  if (runs.some((run) => run.problems.length > 0))
    return ["warn", unexpected ? `Incomplete, and ${counted(unexpected, "case")} failed` : "Incomplete"];
  if (unexpected && runs.some((run) => run.baseline))
    return ["bad", `${counted(unexpected, "difference")} from the baseline`];
  if (unexpected && runs.length > 1)
    return ["bad", `Failures on ${sum(runs, (run) => run.cases.some(isUnexpected))} of ${runs.length} devices`];
  if (unexpected) return ["bad", `${counted(unexpected)} of ${counted(cases.length, "case")} failed`];
  if (runs.some((run) => run.cases.every((test) => test.status === "Skip"))) return ["warn", "Nothing was checked"];
  return ["good", known ? `As the baseline expects: ${counted(known, "known failure")}` : "Every checked bit matches"];
}

/** @param {Run} run */
function problemsOf(run) {
  const missing = run.baseline?.missing ?? [];
  const names = missing.slice(0, MISSING_NAMES_SHOWN).join(", ") + (missing.length > MISSING_NAMES_SHOWN ? ", …" : "");
  return run.problems.concat(missing.length ? `${counted(missing.length, "case")} went missing: ${names}` : []);
}

/** @param {Run[]} runs */
function showVerdict(runs) {
  const [tone, headline] = verdictOf(runs);
  const cases = runs.flatMap((run) => run.cases);
  const wrong = sum(cases, (test) => test.wrong);
  const where = runs.length > 1 ? counted(runs.length, "device") : runs[0].device;
  document.title = `${headline} · wavecheck`;
  byId("verdict").className = tone;
  byId("headline").textContent = headline;
  byId("stamp").textContent = `${runs[0].wavecheck} · ${runs[0].started.replace("T", " ").replace("Z", " UTC")}`;
  byId("subline").textContent =
    `${counted(sum(cases, valueCount), "value")} compared on ${where}; ${wrong ? counted(wrong) : "none"} wrong.`;
  for (const run of runs)
    for (const problem of problemsOf(run))
      byId("problems").append(element("li", runs.length > 1 && `${run.device}: `, problem));
}

/** @param {string} title @param {{tone: string, label: string, count: number}[]} parts */
function sharesView(title, parts) {
  const present = parts.filter((part) => part.count > 0);
  const stripes = present.map((part) => {
    const stripe = element(`span.${part.tone}`);
    stripe.style.flexGrow = String(part.count);
    return stripe;
  });
  const legend = present.map((part) => element(`span.${part.tone}`, element("b", counted(part.count)), ` ${part.label}`));
  return element("div", element("h4", title), element("div.bar", ...stripes), element("p.legend", ...legend));
}

/** @param {object} profile */
function profileLink(profile) {
  const link = /** @type {HTMLAnchorElement} */ (element("a", "Save profile.json"));
  link.download = "profile.json";
  link.href = `data:application/json,${encodeURIComponent(JSON.stringify(profile, null, 1))}`;
  return link;
}

/** @param {Run} run */
function deviceCard(run) {
  const reported = run.vulkan?.subgroup_size, measured = run.profile?.measured_subgroup_size;
  const facts = [setupOf(run), run.vulkan ? `Vulkan ${run.vulkan.version}` : `${run.backend} backend`,
                 reported && `subgroups of ${reported}${measured && measured !== reported ? `, but ${measured} measured` : ""}`,
                 run.shard && `shard ${run.shard.index}/${run.shard.count}`, `${run.seconds.toFixed(1)} s`];
  const verdicts = sharesView("Cases", [...STATUSES].reverse().map((status) => (
    { tone: toneOf(status), label: status, count: sum(run.cases, (test) => test.status === status) })));
  const labels = { hardware: "measured on AMD hardware", manual: "from the manual", host: "from a CPU",
                   model: "from the model" };
  const origins = sharesView("What the expected values rest on", ORIGINS.map((origin) => (
    { tone: origin, label: labels[origin], count: sum(run.cases, (test) => test.values?.[origin]) })));
  const values = sum(run.cases, (test) => test.values_left_out), bits = sum(run.cases, (test) => test.bits_left_out);
  if (values || bits)
    origins.append(element("small", "Not compared: ",
      [values && counted(values, "value"), bits && counted(bits, "single bit")].filter(Boolean).join(" and ")));
  return element("div.card", element("h3", run.device), element("small", facts.filter(Boolean).join(" · ")),
                 element("div.shares", verdicts, origins), run.profile && profileLink(run.profile));
}

/** @param {Run[]} runs */
function showSummary(runs) {
  showVerdict(runs);
  byId("devices").append(...runs.map(deviceCard));
}
