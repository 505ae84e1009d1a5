/* Appended to a report by run.sh. It acts as a reader would, and leaves its verdict in the page's title. */

/** @param {unknown} actual @param {unknown} expected @param {string} what */
function same(actual, expected, what) {
  if (JSON.stringify(actual) !== JSON.stringify(expected))
    throw new Error(`${what}: ${JSON.stringify(actual)}, not ${JSON.stringify(expected)}`);
}

/** @param {string} selector */
function texts(selector) {
  return [...document.querySelectorAll(selector)].map((node) => node.textContent);
}

/** @param {string} selector */
function click(selector) {
  /** @type {HTMLElement} */ (document.querySelector(selector)).click();
}

/** @param {string} id @param {string} value */
function choose(id, value) {
  control(id).value = value;
  control(id).dispatchEvent(new Event("input", { bubbles: true }));
}

function settled() {
  return new Promise((resolve) => setTimeout(resolve, 100));
}

const MARKUP_NAME = "<\/script><img/src=x>";
const NAMES = "#cases summary code";

/** @type {Record<string, () => Promise<void>>} */
const SCENES = {
  async clean() {
    same([texts("h1"), byId("verdict").className], [["Every checked bit matches"], "good"], "verdict");
    same(byId("trust").hidden, true, "no profile, so the host instructions are hidden");
  },

  async mixed() {
    same([texts("h1"), byId("verdict").className], [["2 of 3 cases failed"], "bad"], "verdict");
    same(texts(NAMES), [MARKUP_NAME, "flipped", "right"], "failures come first, and names stay text");
    same(document.images.length, 0, "images made from a name");
    same(texts(".legend .hardware b, .legend .manual b"), ["1", "2"], "values by origin");

    choose("search", "0x3F800001");
    await settled();
    same(texts(NAMES), ["flipped"], "search for a value");
    same(texts(".bits.good .field"), ["0", "01111111", "00000000000000000000001"], "fields");
    same([texts(".bits.good mark"), texts(".bits.bad mark")], [["1"], ["0"]], "lit bits");

    choose("search", "");
    choose("status", "Pass");
    same(texts(NAMES), ["right"], "filter by status");
    choose("status", "");
    choose("origin", "other");
    same(texts(NAMES), [MARKUP_NAME, "flipped"], "filter by origin");
    choose("origin", "");
    click("#opcodes button");
    same([control("search").value, texts(NAMES)], ["op:v_max_f32", [MARKUP_NAME]], "click on an opcode");
    choose("search", "no such thing");
    same(texts("#case-count"), ["none of 3"], "no match");
  },

  async known() {
    same(texts("h1"), ["As the baseline expects: 2 known failures"], "verdict");
  },

  async missing() {
    same(texts("h1"), ["2 differences from the baseline"], "verdict");
    same(texts("#problems li").map((text) => text?.includes("flipped")), [true], "the missing are named");
  },

  async incomplete() {
    same([texts("h1")[0]?.startsWith("Incomplete"), texts("#problems li")], [true, ["Shard 2/2 is missing"]], "verdict");
  },

  async compared() {
    same(texts("h1"), ["Failures on 1 of 2 devices"], "verdict");
    same(texts("#opcodes tr:nth-child(2) .pill"), ["1 of 2 failed", "1 passed"], "an opcode against the devices");
    choose("device", "1");
    same(texts(NAMES), ["right"], "filter by device");

    const lowerings = RUNS[1].profile?.lowerings ?? [];
    same([byId("trust").hidden, texts("#lowerings code.aside")], [false, lowerings.map((one) => one.name)], "lowerings");
    // Lavapipe's NMin does not order the two zeros.
    const row = lowerings.findIndex((one) => one.name === "min_max") + 2;
    same(texts(`#lowerings tr:nth-child(${row}) :is(.bad, .warn)`).length, 1, "distrust of NMin");
    same(texts(`#lowerings tr:nth-child(${row}) small code`).at(-1), lowerings[row - 2].counterexample?.expected, "counterexample");
  },

  async flood() {
    same(texts("h1"), ["10,000 of 10,000 cases failed"], "verdict");
    same(document.querySelectorAll("*").length < 1000, true, "the document stays small");
    click("#more-cases");
    same(texts(NAMES).length, 250, "cases after asking for more");
    choose("search", "wrong-9999");
    same(texts(NAMES), ["wrong-9999"], "search reaches the last case");
  },
};

SCENES[location.hash.slice(1)]().then(() => { document.title = "all checks passed"; },
                                      (error) => { document.title = String(error); });
