// The stage of a report: the player, on the run behind one cell of the table.

// urgent finds the first search whose first finding matters most.
const urgency = (search) => search.findings[0]?.urgency ?? Infinity;
const urgent = (searches) => searches.reduce((best, search) => (urgency(search) < urgency(best) ? search : best));

class Stage {
  element = h("section", { id: "stage" });
  // games has what was last played on each VM, so that a look at another loses nothing.
  games = new Map();

  // options.where is what a link needs to name the report; without it there are no links. options.grow is given the
  // index of a search and a state, and promises its board with every move of that state. options.byLine starts by lines.
  constructor(report, options) {
    Object.assign(this, { report, options, byLine: options.byLine });
    this.texts = [...new Set(report.searches.flatMap(rowsOf).map((row) => row.text))];
  }

  // openFirst shows the run that matters most.
  openFirst(search = urgent(this.report.searches)) {
    this.open(search, rowsOf(search).find((row) => row.route || row.told)?.text);
  }

  // open shows the run of a row on one VM. If that VM has none, the row stays chosen for the next VM.
  open(search, text) {
    const game = new Game(search.board);
    const row = rowOn(search, text);
    const last = this.games.get(search)?.game;
    game.kept = last && !last.given && last.path.length > 0 ? last.snapshot : last?.kept;
    if (row?.route) game.load(...this.runOf(game, row));
    else if (search.sample && search.verdict) game.load(game.follow(search.sample), 0, {});
    this.show(search, text, game);
  }

  // openLink shows the position that a link names.
  openLink(link) {
    const search = link.has("search") ? pick(this.report.searches, link, "search") : urgent(this.report.searches);
    if (!link.has("search") && !link.has("moves")) return this.openFirst(search);
    const game = new Game(search.board);
    const edges = readMoves(game, link.get("moves"));
    const isRunOf = (row) => link.has("moves") && String(row.route) === String(edges.map((edge) => edge.id));
    const text = link.has("row") ? pick(this.texts, link, "row") : rowsOf(search).find(isRunOf)?.text;
    const row = rowOn(search, text);
    const [path, , given] = row?.route && (!link.has("moves") || isRunOf(row)) ? this.runOf(game, row) : [edges];
    game.load(path, readPosition(link, path), given);
    if (link.has("by")) this.byLine = link.get("by") === "line";
    this.show(search, text, game);
  }

  // runOf is what Game.load needs to stand at the end of a row's run.
  runOf(game, { route, cycle, status, finale, finding }) {
    const closing = () => (finale ? h("span", {}, prose(finale)) : cycle > 0 && finding);
    return [game.follow(route), route.length,
      { cycle, bad: ["broken", "fails"].includes(status), finale: closing() && ((words) => [words, closing()]) }];
  }

  show(search, text, game) {
    const { report, options } = this;
    const index = report.searches.indexOf(search);
    const row = rowOn(search, text);
    const title = h("h2", { id: "caption" });
    const told = row?.told && h("details.told", { open: !row.route && "open" }, h("summary", {}, "The counterexample as text"), h("pre", {}, row.told));
    const again = button("again", `Back to the ${row?.caption.toLowerCase()}`, "C", () => view.act(() => {
      if (row?.route && !game.given) view.replace(...this.runOf(game, row));
      view.update();
    }));
    const link = () => linkToPosition({
      ...options.where, search: index + 1, ...(text && { row: this.texts.indexOf(text) + 1 }), by: game.byLine ? "line" : "step",
    }, game, row?.route && game.given ? [] : game.path);
    const changed = () => {
      fill(title, this.caption(search, text, game));
      again.hidden = !row?.route || Boolean(game.given);
      this.byLine = game.byLine;
    };
    const grow = options.grow && (async (state) => (search.board = await options.grow(index, state)));
    game.byLine = this.byLine;
    game.seek(game.at);
    const view = new Player(game, { program: report, diagramOpen: true, changed, link: options.where && link, grow });
    this.games.set(search, { text, game });
    changed();
    fill(this.element,
      h("header", {}, title, again, report.searches.length > 1 && h("nav", { "aria-label": "Play on" }, report.searches.map((other) =>
        h("button.pill", { "aria-current": other === search && "page", onclick: () => this.switchTo(other, text) }, other.board.vm)))),
      row?.finding && h("p.finding", {}, row.finding, " ", row.needs),
      this.drawLimit(search, text, row),
      row?.route ? [view.element, told] : [told, view.element]);
    view.update();
  }

  switchTo(search, text) {
    const last = this.games.get(search);
    if (last && last.text === text) this.show(search, text, last.game);
    else this.open(search, text);
  }

  caption(search, text, game) {
    const row = rowOn(search, text);
    const on = h("small", {}, ` on ${runtimeOf(search)}`);
    if (row?.route && game.given) return [`${row.caption}: `, code(text), on];
    return [game.given ? "One of its runs" : "Your own run", on];
  }

  // drawLimit says what the player cannot show.
  drawLimit(search, text, row) {
    const other = this.report.searches.map((each) => rowOn(each, text)).find(Boolean);
    return [
      other && !row?.route && h("p.notice", { id: "no-run" }, row?.told ? "The counterexample cannot be played here, and is told as text. The player below has another run."
        : [`There is no run to show for `, code(text), ` on ${search.board.vm}, where it reads "${row?.status ?? absence(search, other)}".`]),
      !search.board.whole && !this.options.grow && h("p.legend", { id: "partial" },
        "This page holds the witnesses only, as many as fit. You can step along them, but not off them. In the playground you can."),
    ];
  }
}
