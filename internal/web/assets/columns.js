// A column for each thread: its code and steps, what it does next, and the buttons that move it.

const kinds = { platform: "Java thread", virtual: "virtual thread", attached: "native thread", actor: "running thread" };

class Column {
  // move is given the edges that the player chose, which are none if the thread cannot move.
  constructor(game, thread, move) {
    Object.assign(this, { game, thread, move });
    const { name, kind, daemon, sections } = game.board.threads[thread];
    const key = thread < 9 ? String(thread + 1) : "";
    this.stepButton = button(`step-${thread + 1}`, "Step", key, () => this.step());
    this.runButton = button(`run-${thread + 1}`, "Run", key && `⇧${key}`, () => this.run());
    this.runButton.title = "Run to the end of this statement, or until the thread blocks";
    this.runButton.ariaKeyShortcuts = key && `Shift+${key}`;
    this.choices = h(".choices", {});
    this.next = h(".next", {});
    this.rows = new Map();
    this.sections = sections.map((section) => ({ ...section, element: this.drawSection(section) }));
    this.listing = h(".listing", {}, this.sections.map((s) => s.element));
    this.element = h("section.column", { class: hue(thread), "aria-label": `thread ${name}` },
      h("h2", {}, code(name), h("small", {}, daemon && "daemon ", kinds[kind])),
      h(".buttons", {}, this.stepButton, this.runButton),
      this.next, this.choices, this.listing);
  }

  drawSection({ title, depth, rows }) {
    const drawRow = ({ id, step, doc, removed }) => {
      if (removed) return h("li.removed", { title: `The mutant lacks this step. ${doc}` }, h("del", {}, step));
      this.rows.set(id, h("li", { title: doc, onclick: () => this.runThrough(id) }, step));
      return this.rows.get(id);
    };
    return h("details", { class: depth ? "statement" : "phase", style: `--depth: ${Math.max(depth - 1, 0)}` },
      h("summary", {}, title), h("ol", {}, rows.map(drawRow)));
  }

  get ahead() {
    return this.game.alone(this.game.state, this.thread);
  }

  rowOf(edge) {
    return this.game.place(edge.from, this.thread).row;
  }

  sectionOf(row) {
    return this.sections.find((s) => s.rows.some((r) => !r.removed && r.id === row));
  }

  step() {
    const { game, thread } = this;
    const edges = game.edges(game.state, thread);
    const edge = game.usual(game.state, thread) ?? (edges.length === 1 && edges[0]);
    this.move(edge && !game.won ? [edge] : [], thread);
  }

  run() {
    const { ahead } = this;
    const sections = ahead.map((edge) => this.sectionOf(this.rowOf(edge)));
    const end = sections.findIndex((section) => section !== sections[0]);
    this.move(end < 0 ? ahead : ahead.slice(0, end), this.thread);
  }

  runThrough(row) {
    const { ahead } = this;
    // A thread that queues for a monitor takes several steps on one row.
    const onRow = (edge) => edge && this.rowOf(edge) === row;
    const last = ahead.findIndex((edge, i) => onRow(edge) && !onRow(ahead[i + 1]));
    if (last >= 0) this.move(ahead.slice(0, last + 1), this.thread);
  }

  update(hinted) {
    const { game, thread } = this;
    const place = game.place(game.state, thread);
    const edges = game.won ? [] : game.edges(game.state, thread);
    const ahead = new Set(this.ahead.map((edge) => this.rowOf(edge)));
    const taken = new Set(game.taken.filter((edge) => edge.thread === thread).map((edge) => this.rowOf(edge)));
    for (const [id, row] of this.rows) {
      row.ariaCurrent = id === place.row ? "step" : null;
      row.classList.toggle("ahead", ahead.has(id));
      row.classList.toggle("taken", taken.has(id));
      row.classList.toggle("hinted", hinted?.thread === thread && this.rowOf(hinted) === id);
    }
    const current = this.sectionOf(place.row);
    const last = game.taken.findLast((edge) => edge.thread === thread);
    const shown = current ?? (last && this.sectionOf(this.rowOf(last)));
    const pointedAt = hinted?.thread === thread && this.sectionOf(this.rowOf(hinted));
    for (const [i, section] of this.sections.entries()) {
      const phaseToCome = current && section.depth === 0 && i > this.sections.indexOf(current);
      section.element.classList.toggle("current", section === current);
      section.element.open = section === shown || section === pointedAt || phaseToCome || section.rows.some((row) => row.removed);
    }
    this.element.classList.toggle("stuck", edges.length === 0);
    this.stepButton.ariaDisabled = edges.length === 0;
    this.runButton.ariaDisabled = ahead.size === 0;
    fill(this.next, this.describe(place));
    fill(this.choices, edges.filter((e) => e.choice && e.id !== game.usual(game.state, thread)?.id).map((edge) =>
      h("button", { onclick: () => this.move([edge], thread) }, "Take it this way: ", code(edge.choice))));
    this.reveal(this.rows.get(pointedAt ? this.rowOf(hinted) : place.row));
  }

  describe(place) {
    if (!place.step) return h("strong", {}, "Ended");
    if (place.idle) return [h("strong", {}, "Not begun"), h("p", {}, "It waits to be started.")];
    if (this.game.ending(this.game.state).fate === "exited") return [h("strong", {}, "Frozen"), h("p", {}, "The VM has exited.")];
    if (place.waitsFor) return [h("p.waiting", {}, h("strong", {}, "Waits"), ` for ${place.waitsFor}.`), h("p", {}, place.doc)];
    return [h("strong", {}, code(place.step)), h("p", {}, place.doc, " ", place.function && h("cite", {}, place.function))];
  }

  // reveal scrolls the listing, and not the page, until a row and a few after it are in view.
  reveal(row) {
    if (!row) return;
    const { listing } = this;
    const top = row.getBoundingClientRect().top - listing.getBoundingClientRect().top;
    if (top < row.offsetHeight || top > listing.clientHeight - 3 * row.offsetHeight) listing.scrollTop += top - listing.clientHeight / 3;
  }
}
