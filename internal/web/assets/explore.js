// The page of explore --html: the results of each program, and a stage for the runs that show them.

// drawWorst names its VMs, unless the verdict is that of all.
function drawWorst(searches) {
  const worst = searches.filter(({ verdict }) => verdict === worstVerdict(searches));
  return [drawVerdict(worst), worst.length < searches.length && ` on ${worst.map(({ board }) => board.vm).join(", ")}`];
}

function drawReport({ reports, refused }, report, link) {
  const { name, description, language, source, searches } = report;
  const { mutations } = searches[0].board;
  const stage = new Stage(report, { where: { scenario: reports.indexOf(report) + 1 }, byLine: language === "java" });
  const open = (search, text) => {
    address.keep();
    stage.open(search, text);
    stage.element.scrollIntoView();
  };
  const pills = reports.map((r, i) => h("a.pill", {
    href: linkTo({ scenario: i + 1 }), class: worstVerdict(r.searches), title: worstVerdict(r.searches), "aria-current": r === report && "page",
  }, r.name, { fail: " ✗", incomplete: " ?" }[worstVerdict(r.searches)]));
  show(h("header.top", {}, h("span.brand", {}, "threadlife"), reports.length > 1 && h("nav", { "aria-label": "Programs" }, pills)),
    h("main", {},
      h("section.summary", {},
        refused && h("p.notice", { id: "refused" }, `${count(refused.length, "file")} could not be checked, and so ${refused.length === 1 ? "is" : "are"} not here: `,
          refused.join(", ")),
        h("h1", {}, name, mutations?.map((m) => [" with ", code(m)]), ": ", drawWorst(searches)),
        mutations && h("p.notice", { id: "mutant" }, "These VMs are mutants, changed on purpose. What fails here need not fail on the real ones."),
        h("p", { id: "description" }, description),
        drawWarnings(searches),
        language !== "java" && h("details", {}, h("summary", {}, "The scenario"), h("pre", { id: "source" }, source)),
        searches.filter((search) => search.protocol).map((search) =>
          h("details", {}, h("summary", {}, `The protocol ${search.board.vm}, which is not built in`), h("pre.protocol", {}, search.protocol))),
        drawResults(searches, open), drawScope(report)),
      stage.element));
  stage.openLink(link);
}

loadData().then((data) => route((link) => {
  const { reports } = data;
  const first = urgent(reports.flatMap((r) => r.searches));
  drawReport(data, link.has("scenario") ? pick(reports, link, "scenario") : reports.find((r) => r.searches.includes(first)), link);
}));
