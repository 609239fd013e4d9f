// The report of verify: each history's verdict, and the calls around each finding.

const sizeOf = (group) => group.histories.length + group.unlisted;

const verdictLine = ({ file, verdict, word }) => [code(file), ": ", h("strong", { class: verdict }, word)];

function drawSummary(groups, histories) {
  const total = groups.reduce((sum, group) => sum + sizeOf(group), 0);
  const tally = groups.map((group, i) =>
    [i > 0 && ", ", h("span", { class: group.histories[0].verdict }, `${sizeOf(group).toLocaleString("en")} ${group.name}`)]);
  return h("header", { id: "summary" },
    h("h1", {}, `${count(total, "file")}: `, tally),
    h("details", {}, h("summary", {}, "Go to a file"),
      h("ol", {}, histories.map((history) => h("li", {}, h("a", { href: `#${history.id}` }, verdictLine(history)))))));
}

// Warnings follow the findings, since there may be enough of them to push the wrong call out of view.
function drawHistory(history, alone) {
  const { id, detail, findings = [], warnings = [], notes = [], beginning } = history;
  const undrawn = findings.filter((finding) => !finding.excerpt).length;
  return h("section.history", { id },
    h(alone ? "h1.verdict" : "h2.verdict", {}, verdictLine(history), h("span.detail", {}, detail)),
    findings.length > 0 && warnings.length > 0 && h("a.incomplete", { href: `#${id}-warnings` }, "See also this file's warnings, below."),
    findings.map(drawFinding),
    undrawn > 0 && h("p.legend.undrawn", {}, `The page has no room to draw ${count(undrawn, "finding")} of this file. Verify it alone to see more.`),
    notes.map((note) => h("p.note", {}, note)),
    warnings.map(({ head, text }, i) => h("p.notice.warning", { id: i === 0 && `${id}-warnings` }, h("strong", {}, head), " ", text)),
    beginning && drawBeginning(beginning, alone));
}

// Among other files, a legal history's calls are drawn only when they are asked for.
function drawBeginning(excerpt, open) {
  const details = h("details", { open }, h("summary", {}, "Its first calls"));
  const draw = () => details.append(drawExcerpt(excerpt));
  if (open) draw();
  else details.addEventListener("toggle", draw, { once: true });
  return details;
}

function drawFinding({ head, reason, after, excerpt }) {
  return h("article.finding", {},
    h("p.head", {}, badge("✗"), code(head)),
    h("p.reason", {}, reason.join(" ")),
    after.length > 0 && h("ol", {}, after.map((line, i) => h("li", {}, badge(i + 1), code(line)))),
    excerpt && drawExcerpt(excerpt));
}

loadData().then((groups) => {
  const histories = groups.flatMap((group) => group.histories);
  histories.forEach((history, i) => (history.id = `file${i + 1}`));
  const alone = histories.length === 1;
  show(h("header.top", {}, h("span.brand", {}, "threadlife")),
    h("main", {},
      !alone && drawSummary(groups, histories),
      groups.map((group) => [
        group.histories.map((history) => drawHistory(history, alone)),
        group.unlisted > 0 && h("p.notice.unlisted", {}, `Left out: ${count(group.unlisted, "more file")}, ${group.name}. The terminal lists every file.`),
      ]),
      h("p.legend", {},
        "A bar runs from a call's beginning to its return, and shows the order of events but not their duration. ",
        histories.some((history) => history.findings) &&
          "✗ marks the first call that no order explains. The numbered calls end the longest legal order, and one of them may be the call that is really wrong.")));
  // The browser looked for the address's place before it was drawn. Otherwise only very long names make this scroll.
  const place = document.getElementById(location.hash.slice(1));
  if (place) place.scrollIntoView();
  else if (scrollY === 0) document.querySelector(".call.wrong")?.scrollIntoView({ block: "nearest" });
});
