// The stepping view: the columns, the picture and the history, with the controls and keys that drive them.

const paceMs = 450;
// Browsers limit how often a page may rewrite its address.
const addressDelayMs = 300;

// There is one player on the page at a time, and the keys go to it.
let player;

class Player {
  // options.where is what a link needs besides the moves. options.changed is called after every
  // change, with whether it was the player's own move. options.showMe, if given, adds Hint and Show me.
  constructor(game, options) {
    player?.stop();
    player = Object.assign(this, { game, options });
    this.columns = game.names.map((_, thread) => new Column(game, thread, (edges, who) => this.move(edges, who)));
    this.status = h("p", { id: "status", role: "status" });
    this.picture = h("section.picture", { "aria-label": "The state of the VM" });
    this.timeline = h("section.timeline", { "aria-label": "Timeline" });
    this.sequence = h(".sequence", {});
    this.diagram = h("details.diagram", { open: options.diagramOpen && "open" }, h("summary", {}, "This run as a sequence diagram"),
      h("p.legend", {}, "A solid arrow is a write. A dashed one goes to a thread that can now move. Click a step to go back to it."),
      this.sequence);
    this.diagram.addEventListener("toggle", () => this.drawDiagram());
    this.counter = h("span.counter", {});
    this.tools = [
      button("undo", "Undo", "←", () => this.seek(game.at - 1)),
      button("redo", "Redo", "→", () => this.seek(game.at + 1)),
      button("reset", "Reset", "R", () => this.seek(0)),
      options.showMe && button("hint", "Hint", "H", () => this.hint()),
      options.showMe && button("show", "Show me", "S", options.showMe),
      button("link", "Link", "L", () => this.share()),
    ];
    this.tools[0].ariaKeyShortcuts = "ArrowLeft";
    this.tools[1].ariaKeyShortcuts = "ArrowRight";
    const { vm, mutations = [] } = game.board;
    this.element = h(".player", {},
      h(".toolbar", {}, h(".tools", {}, this.tools), this.counter,
        mutations.map((m) => h("span.badge.mutant", {}, "mutant ", code(m))), h("span.badge", {}, code(vm))),
      this.status,
      h(".table", {}, h(".columns", {}, this.columns.map((c) => c.element)), this.picture),
      this.timeline, this.diagram);
  }

  stop() {
    clearTimeout(this.playing);
    clearTimeout(this.addressing);
  }

  // update draws the position. Without a message, the status line tells of the last step.
  update({ message, hinted, own } = {}) {
    this.stop();
    const { game } = this;
    this.options.changed?.(own);
    for (const column of this.columns) column.update(hinted);
    fill(this.picture, drawPicture(game));
    fill(this.timeline, drawTimeline(game, (at) => this.seek(at)));
    this.timeline.scrollLeft = (this.timeline.querySelector(".now")?.offsetLeft ?? 0) - 0.8 * this.timeline.clientWidth;
    this.drawDiagram();
    fill(this.counter, game.at < game.path.length ? `step ${game.at} of ${game.path.length}` : count(game.at, "step"));
    fill(this.status, message ?? this.narrate());
    this.status.className = game.ending(game.state).broken ? "broken" : "";
    this.tools[0].ariaDisabled = this.tools[2].ariaDisabled = game.at === 0;
    this.tools[1].ariaDisabled = game.at === game.path.length;
    const address = location.hash;
    this.addressing = setTimeout(() => location.hash === address && history.replaceState(null, "", this.link), addressDelayMs);
  }

  drawDiagram() {
    fill(this.sequence, this.diagram.open && drawSequence(this.game, (at) => this.seek(at)));
  }

  get link() {
    return linkTo(this.options.where, this.game.taken);
  }

  narrate() {
    const { game } = this;
    const last = game.taken.at(-1);
    const { fate, broken } = game.ending(game.state);
    if (!last) return "Pick who moves. Step takes one step and Run a whole statement; click a later step to run through it.";
    const missed = game.board.toGo && !game.won && " The goal was not met: undo, or reset.";
    if (broken) return [broken.map(({ name, doc }) => [h("strong", {}, `${name} is broken. `), `It promises: ${doc} `]), missed];
    if (game.cycle && game.at === game.path.length) return `The last ${count(game.cycle, "step")} can repeat for ever.`;
    if (fate !== "running") return [fate === "exited" ? "The VM has exited." : "The run is over: no thread has anything left to do.", missed];
    return [code(last.actor), " took ", code(last.step), ". ", game.place(last.from, last.thread).doc,
      last.returns?.map(({ call, result }) => [" ", h("strong", {}, `${call} → ${result}`)])];
  }

  move(edges, thread) {
    if (edges.length === 0) return this.update({ message: this.excuse(thread) });
    this.game.take(edges);
    this.update({ own: true });
  }

  // excuse says why a thread did not move.
  excuse(thread) {
    const { game } = this;
    const place = game.place(game.state, thread);
    const name = code(game.names[thread]);
    if (game.won) return "The goal is met. Undo or reset to try another way.";
    if (game.edges(game.state, thread).length > 0) return [name, " needs you to choose which way it takes this step."];
    if (!place.step) return [name, " has ended."];
    if (place.idle) return [name, " has not begun."];
    if (place.waitsFor) return [name, " waits at ", code(place.step), ` for ${place.waitsFor}.`];
    if (game.ending(game.state).fate !== "running") return undefined;
    return [name, " could move here, but this page holds only the witnesses, and none goes that way."];
  }

  seek(at) {
    this.game.seek(at);
    this.update();
  }

  // play shows a run from its start, a step at a time. Any other action pauses it, and Redo goes on.
  play(edges, message) {
    const { game } = this;
    game.load(edges, matchMedia("(prefers-reduced-motion: reduce)").matches ? edges.length : 0);
    const advance = () => {
      if (game.at === edges.length) return this.update({ message: message?.() });
      this.update();
      this.playing = setTimeout(() => advance(game.seek(game.at + 1)), paceMs);
    };
    advance();
  }

  hint() {
    const { game } = this;
    if (game.won) return this.move([], 0);
    if (game.toGo(0) < 0) return this.update({ message: "No schedule meets the goal here. Show me tries the one that won before." });
    if (game.toGo(game.state) < 0) {
      const back = game.at - game.taken.findLastIndex((edge) => game.toGo(edge.from) >= 0);
      return this.update({ message: `Hint: the goal is out of reach from here. Undo ${count(back, "step")}.` });
    }
    const stretch = game.hint(game.state);
    const hinted = stretch.at(-1);
    const message = ["Hint: give ", code(hinted.actor), ` ${count(stretch.length, "step")}, through `, code(hinted.step),
      `. The goal is ${count(game.toGo(game.state), "step")} away.`];
    this.update({ message, hinted });
  }

  share() {
    const field = h("input", { readonly: "readonly", "aria-label": "Link to this position", value: new URL(this.link, location.href).href });
    this.update({ message: ["Copy this link: ", field] });
    field.select();
  }
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !player?.element.isConnected) return;
  // The key's place counts, not its character, which Shift and the keyboard's layout change.
  const column = player.columns[/^(?:Digit|Numpad)([1-9])$/.exec(event.code)?.[1] - 1];
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const control = [...document.querySelectorAll("[aria-keyshortcuts]")].find((element) => element.ariaKeyShortcuts === key);
  if (!column && !control) return;
  event.preventDefault();
  (column ? (event.shiftKey ? column.runButton : column.stepButton) : control).click();
});
