// The report of a search: claims and outcomes by VM, and a player for the runs that show them.

class ReportPage {
  constructor(reports, report, search, moves) {
    Object.assign(this, { reports, report });
    const edges = moves === null ? null : readMoves(new Graph(search.board), moves);
    this.stage = h("section", { id: "stage" });
    const pills = reports.map((r, i) => h("a.pill", { href: linkTo({ scenario: i + 1 }), "aria-current": r === report && "page" }, r.name));
    show(h("header.top", {}, h("span.brand", {}, "threadlife"), reports.length > 1 && h("nav", { "aria-label": "Scenarios" }, pills)),
      h("main", {},
        h("section.summary", {},
          h("h1", {}, report.name), h("p", { id: "description" }, report.description),
          this.drawWarnings(),
          h("details", {}, h("summary", {}, "The scenario"), h("pre", { id: "source" }, report.source)),
          report.searches.filter((each) => each.protocol).map((each) =>
            h("details", {}, h("summary", {}, `The protocol ${each.board.vm}, which is not built in`), h("pre.protocol", {}, each.protocol))),
          h(".scroll", {}, this.drawTable())),
        this.stage,
        h("p.legend", {}, "A ? means that runs were cut short, by a budget or a broken invariant. Memory is sequentially consistent. A pass speaks of this scenario only, with spurious wake-ups off unless it declares them.")));
    const suits = (run) => run.route && (!edges || String(run.route) === String(edges.map((edge) => edge.id)));
    const finding = search.findings.find(suits);
    const outcome = search.outcomes.find(suits);
    if (finding) this.openFinding(search, finding);
    else if (outcome) this.openOutcome(search, outcome);
    else this.open(search, "Your own run", edges ?? []);
  }

  // A warning that only some VMs give says which.
  drawWarnings() {
    const { searches } = this.report;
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

  drawTable() {
    const { searches, observables } = this.report;
    const row = (head, cell) => h("tr", {}, h("th", { scope: "row" }, head), searches.map((search) => h("td", {}, cell(search))));
    const heading = (text) => h("tr.heading", {}, h("th", { colspan: searches.length + 1 }, text));
    const entry = (verdict, word, run, open) => {
      if (!run.route) return h("span", { class: verdict }, word);
      const onclick = () => {
        open();
        this.stage.scrollIntoView();
      };
      return h("button", { class: verdict, title: "Step through this run", onclick }, word, " ▸");
    };
    const rows = (list, keyOf, draw, otherwise) => {
      const found = new Map(searches.map((search) => [search, new Map(search[list].map((item) => [keyOf(item), item]))]));
      const keys = new Set([...found.values()].flatMap((items) => [...items.keys()]));
      return [...keys].map((key) => row(code(key), (search) => (found.get(search).has(key) ? draw(search, found.get(search).get(key)) : otherwise(search))));
    };
    const findings = rows("findings", (f) => f.text, (search, f) => entry(f.verdict, f.word, f, () => this.openFinding(search, f)), () => "–");
    const outcomes = rows("outcomes", (o) => this.spell(o), (search, o) => entry("seen", "yes", o, () => this.openOutcome(search, o)),
      (search) => (search.partial ? "?" : "no"));
    return h("table", {},
      h("tr", {}, h("td", {}), searches.map(({ board }) => h("th", { scope: "col" }, board.vm))),
      row("Verdict", (search) => h("strong", { class: search.verdict }, search.verdict, search.stopped && ` (out of ${search.stopped})`)),
      row("States searched", (search) => search.states.toLocaleString("en")),
      findings.length > 0 && heading("Claims and invariants"), findings,
      outcomes.length > 0 && heading(observables.length ? "Outcomes" : "Outcomes (the scenario records no values)"), outcomes,
      searches.some((search) => search.unlisted) && row("More outcomes, not listed", (search) => search.unlisted.toLocaleString("en")));
  }

  spell(outcome) {
    return outcome.values.map((value, i) => `${this.report.observables[i]}=${value}`).join(" ") || "(ends)";
  }

  openFinding(search, finding) {
    this.open(search, [`${finding.caption}: `, code(finding.text)], new Graph(search.board).follow(finding.route), finding.cycle);
  }

  openOutcome(search, outcome) {
    this.open(search, ["Outcome: ", code(this.spell(outcome))], new Graph(search.board).follow(outcome.route));
  }

  open(search, caption, edges, cycle) {
    const game = new Game(search.board);
    game.load(edges, edges.length, cycle);
    const where = { scenario: this.reports.indexOf(this.report) + 1, search: this.report.searches.indexOf(search) + 1 };
    const title = h("h2", { id: "caption" }, caption);
    const view = new Player(game, { where, diagramOpen: true, changed: (own) => own && fill(title, "Your own run") });
    const others = this.report.searches.map((other) =>
      h("button.pill", { "aria-current": other === search && "page", onclick: () => this.open(other, "Your own run", []) }, other.board.vm));
    fill(this.stage,
      h("header", {}, title, others.length > 1 && h("nav", { "aria-label": "Play on" }, others)),
      !search.board.whole && h("p.notice", { id: "partial" },
        "This scenario has too many states to embed, so the page holds its witnesses only, as many as fit. You can step along them, but not off them."),
      view.element);
    view.update();
  }
}

// urgent finds the first search whose first finding matters most.
const urgency = (search) => search.findings[0]?.urgency ?? Infinity;
const urgent = (searches) => searches.reduce((best, search) => (urgency(search) < urgency(best) ? search : best));

loadData().then((reports) => route((link) => {
  const first = urgent(reports.flatMap((r) => r.searches));
  const report = link.has("scenario") ? pick(reports, link, "scenario") : reports.find((r) => r.searches.includes(first));
  const search = link.has("search") ? pick(report.searches, link, "search") : urgent(report.searches);
  new ReportPage(reports, report, search, link.get("moves") ?? (link.has("search") ? "" : null));
}));
