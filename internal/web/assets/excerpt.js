// A few calls of a history, with a row for each actor and time running to the right.

// A row is a grid of about this many columns, so that a label can claim just the room that it needs.
const fineColumns = 96;

const badge = (text) => h("span.badge", {}, String(text));

function drawExcerpt(excerpt) {
  const scale = Math.ceil(fineColumns / excerpt.columns);
  const columns = scale * excerpt.columns;
  const wrong = excerpt.rows[0].bars.find((bar) => bar.wrong);
  const band = wrong ? `--from: ${(100 * wrong.from) / excerpt.columns}%; --to: ${(100 * wrong.to) / excerpt.columns}%` : "";
  return h("figure.excerpt", { style: `--columns: ${columns}; ${band}` },
    excerpt.rows.map(({ actor, bars, calls }) =>
      h(".actor", {},
        h("p.name", {}, h("strong", {}, actor), bars.length < calls && h("small", {}, ` ${bars.length} of ${count(calls, "call")}`)),
        h(".calls", {}, bars.map((bar) => drawCall(bar, scale, columns))))),
    h("figcaption.legend", {}, describeExcerpt(excerpt, wrong)));
}

// A call claims the columns of its bar, and as many more as its label is likely to need. The grid then
// puts calls that would collide on different lines, and a label that needs more room wraps.
function drawCall(bar, scale, columns) {
  const [from, to] = [bar.from * scale, bar.to * scale];
  const letters = bar.label.length + (bar.wrong || bar.after ? 5 : 1);
  // Each size of window in verify.css has its own claim, for the letters that a row holds there at least.
  const claims = Object.entries({ narrow: 42, medium: 66, wide: 120 }).map(([size, lettersInRow]) => {
    const needed = Math.min(columns, Math.ceil((columns * letters) / lettersInRow));
    const start = Math.min(from, columns - needed);
    const end = Math.max(to, start + needed);
    const indent = (100 * (from - start)) / (end - start);
    return `--${size}: ${start + 1} / ${end + 1}; --${size}-bar: ${from - start + 1} / ${to - start + 1}; --${size}-indent: ${indent}%`;
  });
  const title = bar.line ? `${bar.title}, line ${bar.line}` : bar.title;
  return h(".call", { class: bar.wrong ? "wrong" : bar.after && "after", style: `--label: ${letters}ch; ${claims.join("; ")}`, title },
    h("code", {}, bar.wrong && badge("✗"), bar.after && badge(bar.after), bar.label),
    h(".span", { class: bar.pending && "pending" }));
}

function describeExcerpt({ rows, calls, actors }, wrong) {
  const drawn = rows.reduce((sum, row) => sum + row.bars.length, 0);
  if (drawn === calls) return "This is the whole history.";
  const left = [count(calls - drawn, "call"), actors > rows.length && count(actors - rows.length, "actor")];
  return `Drawn: ${wrong ? "" : "the first "}${drawn} of ${count(calls, "call")}. Left out: ${left.filter(Boolean).join(" and ")}.`;
}
