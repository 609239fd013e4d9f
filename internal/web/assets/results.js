// What the searches of one program found: its verdict, its warnings, and a table by VM.

const rowsOf = (search) => [...search.findings, ...search.outcomes];
const rowOn = (search, text) => rowsOf(search).find((row) => row.text === text);

// runtimeOf names a search's VM so that nobody takes a mutant for the real one.
const runtimeOf = ({ board }) => [board.vm, ...(board.mutations ?? [])].join(" with ");

const stops = { stop: "stopped by you", bound: "a run outgrew a bound" };

const worstVerdict = (searches) => ["fail", "incomplete", "pass"].find((v) => searches.some((search) => search.verdict === v));

// drawVerdict gives the worst verdict of some searches, and what stands beside it.
function drawVerdict(searches) {
  const verdict = worstVerdict(searches);
  const { stopped } = searches.find((search) => search.stopped) ?? {};
  const isKnown = searches.some((search) => search.findings.some((row) => row.status === "known"));
  const warned = searches.some((search) => search.warnings.length > 0);
  const beside = [isKnown && "a known violation", warned && "a warning"].filter(Boolean).join(" and ");
  return h("span.verdict", {}, h("strong", { class: verdict }, verdict.toUpperCase()),
    stopped && ` (${stops[stopped] ?? `out of ${stopped}`})`, beside && [h("span.comma", {}, ", "), h("span.known", {}, `with ${beside}`)]);
}

// drawWarnings says which VMs give a warning, unless all do.
function drawWarnings(searches) {
  const vms = new Map();
  for (const { warnings, board } of searches) {
    for (const { line, text } of warnings) {
      const words = line ? `line ${line}: ${text}` : text;
      vms.set(words, [...(vms.get(words) ?? []), board.vm]);
    }
  }
  return [...vms].map(([words, on]) =>
    h("p.notice.warning", {}, h("strong", {}, "Warning"), on.length < searches.length ? ` on ${on.join(", ")}, ` : ", ", words));
}

// absence is what a search's cell reads in a row that only other searches have.
function absence(search, row) {
  if (row.status !== "yes" && !row.invariant) return "–"; // the claim is not made for this VM
  return search.partial ? "?" : row.invariant ? "holds" : "no";
}

// drawResults calls open with the search and the text of a cell that is clicked.
function drawResults(searches, open) {
  const line = (head, cell, differ) => h("tr", { class: differ && "differs" },
    h("th", { scope: "row" }, head, differ && h("span.badge", {}, "the VMs differ")), searches.map((search, i) => h("td", {}, cell(search, i))));
  const differ = (words) => new Set(words.filter((word) => !["?", "–", "undecided", "incomplete"].includes(word))).size > 1;
  const drawCell = (search, row) => row.route || row.told
    ? h("button", { class: row.status, title: "Step through this run", onclick: () => open(search, row.text) }, row.status, " ▸")
    : h("span", { class: row.status }, row.status);

  function section(title, list) {
    const byText = searches.map((search) => new Map(search[list].map((row) => [row.text, row])));
    const urgentFirst = searches.flatMap((search) => search[list]).sort((a, b) => a.urgency - b.urgency);
    const all = [...new Map(urgentFirst.map((row) => [row.text, row])).values()];
    return all.length > 0 && [h("tr.heading", {}, h("th", { colspan: searches.length + 1 }, title)), all.map((row) => {
      const own = byText.map((rows) => rows.get(row.text));
      const words = searches.map((search, i) => own[i]?.status ?? absence(search, row));
      return line(code(row.text), (search, i) => (own[i] ? drawCell(search, own[i]) : words[i]), differ(words));
    })];
  }

  return h(".scroll", {}, h("table", {},
    h("tr", {}, h("td", {}), searches.map(({ board }) => h("th", { scope: "col" }, board.vm, board.mutations && h("small.fail", {}, "mutant")))),
    line("Verdict", (search) => drawVerdict([search]), differ(searches.map((search) => search.verdict))),
    line("States searched", (search) => search.states.toLocaleString("en")),
    section("Claims and invariants", "findings"), section("Outcomes", "outcomes"),
    searches.some((search) => search.unlisted) && line("More outcomes, not listed", (search) => search.unlisted.toLocaleString("en"))));
}

// drawScope says what the table's marks and a pass mean.
function drawScope({ language, searches }) {
  const scopes = searches.filter((search) => search.scope).map((search) => `${searches.length > 1 ? `On ${runtimeOf(search)}: ` : ""}${search.scope} `);
  return h("p.legend", {}, scopes,
    searches.length > 1 || language !== "java" ? "A ? means that runs were cut short, by a budget or a broken invariant. " : "",
    language !== "java" && "A known violation is one that the scenario says it has. Memory is sequentially consistent. " +
      "A pass speaks of this scenario only, with spurious wake-ups off unless it declares them.");
}
