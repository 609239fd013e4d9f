// What the box beside the playground's editor says of a check.

const verdictLine = (...words) => h("p", { id: "verdict" }, words);

function drawProgress({ vm, states, memory }, budget) {
  const mib = (bytes) => Math.round(bytes / 2 ** 20);
  return h("p", { id: "progress" }, `Searching ${vm}: ${count(states, "state")} so far.`,
    h("meter", { max: budget, value: memory, "aria-label": "Memory" }), h("small", {}, `${mib(memory)} of ${mib(budget)} MiB`));
}

// drawProblems calls go with a problem whose place is clicked.
function drawProblems(problems, go) {
  const place = (problem) => h("button", { onclick: () => go(problem) }, problem.pane === "protocol" && "protocol, ", `line ${problem.line}`);
  return [
    verdictLine(h("strong.fail", {}, "Not checked")),
    h("ol", { id: "problems" }, problems.map((problem) => h("li", {}, problem.pane && place(problem), " ", problem.text))),
  ];
}

// drawVerdicts has a line for each verdict that some VM gives.
function drawVerdicts(searches) {
  const alike = Map.groupBy(searches, (search) => drawVerdict([search]).textContent);
  return [...alike.values()].map((each) => h("span.each", {}, drawVerdict(each), ` on ${each.map(runtimeOf).join(", ")} `));
}

// drawOutcome is given unmet for an exercise, and watch to go to the stage.
function drawOutcome(searches, unmet, watch) {
  const search = urgent(searches);
  const row = search.findings.find(({ status }) => ["broken", "fails", "known"].includes(status));
  const passes = searches.every(({ verdict }) => verdict === "pass");
  const verdict = verdictLine(unmet && h("span.each", {}, h("strong.fail", {}, "Not solved ")), !(unmet && passes) && drawVerdicts(searches));
  if (!row) return [verdict, h("p", {}, unmet ?? drawReach(searches))];
  const status = { broken: " is broken.", fails: " fails.", known: " is broken, as the scenario says that it will be." }[row.status];
  return [
    verdict, h("p", {}, searches.length > 1 && `On ${search.board.vm}: `, row.finding ?? [code(row.text), status], " ", row.needs),
    (row.route || row.told) && h("p", {}, button("watch", row.route ? "Step through it ↓" : "Read it ↓", "", watch)),
  ];
}

// drawReach says what is known when no failure has been found.
function drawReach(searches) {
  const cut = searches.find(({ verdict }) => verdict !== "pass");
  if (cut?.stopped === "bound") return `${cut.scope} Only the command can raise a bound.`;
  if (cut) return cut.scope ?? `No failure was found in ${count(cut.states, "state")}, but not every interleaving was tried.`;
  return searches[0].scope ?? "Every claim and every invariant holds, in every interleaving.";
}

function drawSolved(exercise, next) {
  return [
    verdictLine(h("strong.pass", {}, "Solved"), " Every interleaving passes the test."), h("p", {}, prose(exercise.lesson)),
    next && h("p", {}, h("a.primary", { id: "next", href: linkTo({ exercise: next.id }) }, "Next exercise")),
  ];
}
