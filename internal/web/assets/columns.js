// A column for each thread: its code and steps, what it does next, and the buttons that move it.

const kinds = { platform: "Java thread", virtual: "virtual thread", attached: "native thread", actor: "running thread" };

class Column {
  constructor(player, thread) {
    Object.assign(this, { player, game: player.game, thread });
    const { name, kind, daemon } = this.game.board.threads[thread];
    const key = thread < 9 ? String(thread + 1) : "";
    this.stepButton = button(`step-${thread + 1}`, "Step", key, () => this.move(() => this.step()));
    this.runButton = button(`run-${thread + 1}`, "Run", key && `⇧${key}`, () => this.move(() => this.run()));
    this.runButton.title = "Run to the end of this line, or until the thread blocks";
    this.runButton.ariaKeyShortcuts = key && `Shift+${key}`;
    this.choices = h(".choices", {});
    this.next = h(".next", {});
    this.listing = h(".listing", {});
    this.element = h(`section.column.${hue(thread)}`, { class: kind === "launcher" && kind, "aria-label": `thread ${name}` },
      h("h2", {}, code(name), h("small", {}, daemon && "daemon ", kinds[kind])),
      h(".buttons", {}, this.stepButton, this.runButton),
      this.next, this.choices, this.listing);
  }

  // list draws the listing, which grows with the board.
  list() {
    const { sections } = this.game.board.threads[this.thread];
    if (this.sections === sections) return;
    const drawRow = ({ id, step, doc, removed }) => {
      if (removed) return h("li.removed", { title: `The mutant lacks this step. ${doc}` }, h("del", {}, step));
      this.rows.set(id, h("li", { title: doc, onclick: () => this.move(() => this.runThrough(id)) }, step));
      return this.rows.get(id);
    };
    Object.assign(this, { sections, rows: new Map() });
    fill(this.listing, sections.map(({ title, depth, rows }) =>
      h("details", { class: depth ? "statement" : "phase", style: `--depth: ${Math.max(depth - 1, 0)}` },
        h("summary", {}, title), h("ol", {}, rows.map(drawRow)))));
  }

  // move has the player take the edges that choose returns, which are none if the thread cannot move.
  move(choose) {
    this.player.act(() => this.player.move(this.game.won ? [] : choose(), this.thread));
  }

  get ahead() {
    return this.game.alone(this.game.state, this.thread);
  }

  rowOf(edge) {
    return this.game.place(edge.from, this.thread).row;
  }

  // step follows the run that is loaded, if this thread is next in it and has no plainer way to go.
  step() {
    const { game, thread } = this;
    const beat = game.nextBeat;
    const edges = game.edges(game.state, thread);
    const usual = game.usual(game.state, thread);
    if (beat?.lead.thread === thread && (game.byLine || !usual)) return beat.edges;
    return this.from(usual ?? (edges.length === 1 && edges[0]));
  }

  from(edge) {
    return !edge ? [] : this.game.byLine ? this.game.line(edge) : [edge];
  }

  run() {
    const first = this.game.usual(this.game.state, this.thread);
    return first ? this.game.line(first) : [];
  }

  runThrough(row) {
    const { ahead } = this;
    // A thread that queues for a monitor takes several steps on one row.
    const onRow = (edge) => edge && this.rowOf(edge) === row;
    return ahead.slice(0, ahead.findIndex((edge, i) => onRow(edge) && !onRow(ahead[i + 1])) + 1);
  }

  update(hinted) {
    const { game, thread } = this;
    const place = game.place(game.state, thread);
    const edges = game.won ? [] : game.edges(game.state, thread);
    const usual = !game.won && game.usual(game.state, thread);
    this.element.classList.toggle("stuck", edges.length === 0);
    this.stepButton.ariaDisabled = edges.length === 0;
    this.runButton.ariaDisabled = !usual;
    fill(this.next, this.describe(place));
    fill(this.choices, edges.filter((e) => e.choice && e.id !== usual?.id).map((edge) =>
      h("button", { onclick: () => this.move(() => (edge.from === game.state ? this.from(edge) : [])) }, "Take it this way: ", code(edge.choice))));
    this.list();
    this.updateListing(place, hinted?.thread === thread ? this.rowOf(hinted) : undefined);
  }

  updateListing(place, hinted) {
    const { game, thread } = this;
    const own = game.taken.filter((edge) => edge.thread === thread).map((edge) => this.rowOf(edge));
    const ahead = new Set(this.ahead.map((edge) => this.rowOf(edge)));
    for (const [id, row] of this.rows) {
      row.ariaCurrent = id === place.row ? "step" : null;
      row.classList.toggle("ahead", ahead.has(id));
      row.classList.toggle("taken", own.includes(id));
      row.classList.toggle("hinted", id === hinted);
    }
    const current = game.section(thread, place.row);
    const shown = [current >= 0 ? current : game.section(thread, own.at(-1)), game.section(thread, hinted)];
    for (const [i, section] of this.sections.entries()) {
      const phaseToCome = current >= 0 && section.depth === 0 && i > current;
      this.listing.children[i].classList.toggle("current", i === current);
      this.listing.children[i].open = shown.includes(i) || phaseToCome || section.rows.some((row) => row.removed);
    }
    reveal(this.listing, this.rows.get(hinted ?? place.row));
  }

  describe(place) {
    const { game } = this;
    const text = this.player.source?.text(place.line);
    if (!place.step) return h("strong", {}, "Ended");
    if (place.idle) return [h("strong", {}, "Not begun"), h("p", {}, "It waits to be started.")];
    if (game.ending(game.state).fate === "exited") return [h("strong", {}, "Frozen"), h("p", {}, "The VM has exited.")];
    if (place.waitsFor) return [h("p.waiting", {}, h("strong", {}, "Waits"), ` for ${place.waitsFor}.`), !game.byLine && h("p", {}, place.doc)];
    if (game.byLine && text) return h("p", {}, h("strong", {}, `Line ${place.line} `), code(text));
    if (game.byLine && place.outside) return [h("strong", {}, outsides[place.outside].title), h("p", {}, outsides[place.outside].next)];
    return [h("strong", {}, code(place.step)), h("p", {}, place.doc, " ", place.function && h("cite", {}, place.function))];
  }
}
