// The stepping view: the source, the columns, the picture and the history, with the controls and keys that drive them.

const paceMs = 450;

// There is one player on the page at a time, and the keys go to it.
let player;

class Player {
  columns = [];

  // Each option may be left out.
  //   where      is what a link needs besides the run. Or else link returns the whole link.
  //   changed    is called after every change, with whether it was the player's own move.
  //   showMe     adds Hint and Show me.
  //   program    has the source and its language, and adds the choice between lines and the VM's steps.
  //   grow       promises a board that has every move of some state.
  constructor(game, options) {
    player?.stop();
    player = Object.assign(this, { game, options });
    this.source = options.program && new SourcePane(options.program);
    this.status = h("p", { id: "status", role: "status" });
    this.lineup = h(".columns", {});
    this.picture = h("section.picture", { "aria-label": "The state" });
    this.changes = h("p.changes", {});
    this.timeline = h("section.timeline", { "aria-label": "Timeline" });
    this.sequence = h(".sequence", {});
    this.diagram = h("details.diagram", { open: options.diagramOpen && "open", ontoggle: () => this.drawDiagram() },
      h("summary", {}, "This run as a sequence diagram"),
      h("p.legend", {}, "A solid arrow is a write. A dashed one goes to a thread that can now move. Click a step to go back to it."),
      this.sequence);
    this.counter = h("span.counter", {});
    this.tools = this.drawTools();
    const { vm, mutations = [] } = game.board;
    this.element = h(".player", {},
      h(".stepping", {},
        h(".dock", {},
          h(".toolbar", {}, h(".tools", {}, Object.values(this.tools)), this.counter,
            mutations.map((m) => h("span.badge.mutant", {}, "mutant ", code(m))), h("span.badge", {}, code(vm))),
          this.status),
        h("div", {}, h(".table", {}, this.source?.element, this.lineup, this.picture), this.changes)),
      this.timeline, this.diagram);
  }

  drawTools() {
    const { game, options } = this;
    const tool = (id, label, key, action) => button(id, label, key, () => this.act(action));
    const tools = {
      undo: tool("undo", "Undo", "←", () => this.seek(game.lastBeat?.start ?? 0)),
      redo: tool("redo", "Redo", "→", () => this.seek(game.nextBeat?.end ?? game.at)),
      reset: tool("reset", "Reset", "R", () => this.seek(0)),
      play: options.program && tool("play", "Play", "P", () => this.toggle()),
      steps: options.program && tool("steps", "VM steps", "V", () => this.unfold()),
      hint: options.showMe && tool("hint", "Hint", "H", () => this.update(hintOf(game))),
      show: options.showMe && tool("show", "Show me", "S", options.showMe),
      link: this.link && tool("link", "Link", "L", () => this.share()),
      back: tool("back", "Back to my run", "B", () => this.goBack()),
    };
    tools.undo.ariaKeyShortcuts = "ArrowLeft";
    tools.redo.ariaKeyShortcuts = "ArrowRight";
    return tools;
  }

  get link() {
    const { game, options: { where, link } } = this;
    return link?.() ?? (where && linkToPosition(where, game, game.path));
  }

  stop() {
    clearTimeout(this.playing);
    this.playing = undefined;
  }

  // act does something once the board has grown to the position, so that quick keys keep their order.
  act(action) {
    if (this.growing) this.growing.then(() => this.act(action));
    else action();
  }

  // update draws the position. Without a message, the status line tells of the last step.
  update({ message, hinted, own, playOn } = {}) {
    this.stop();
    const { game, options } = this;
    if (options.grow && !game.isOpen(game.state)) return this.grow(() => this.update({ message, hinted, own, playOn }));
    if (playOn && !game.atEnd) this.playing = setTimeout(() => this.advance(), paceMs);
    options.changed?.(own);
    this.drawTable(hinted);
    fill(this.timeline, drawTimeline(game, (at) => this.act(() => this.seek(at))));
    this.timeline.scrollLeft = (this.timeline.querySelector(".now")?.offsetLeft ?? 0) - 0.8 * this.timeline.clientWidth;
    this.drawDiagram();
    this.drawToolbar();
    fill(this.status, message ?? narrate(game, this.source));
    this.status.className = isBad(game) ? "broken" : "";
    const { link } = this;
    if (link) address.set(link);
  }

  grow(then) {
    const { game, options } = this;
    this.element.ariaBusy = true;
    this.growing = options.grow(game.state).then((board) => game.use(board), (error) => {
      options.grow = undefined;
      this.element.prepend(h("p.notice", { role: "alert" }, `${error.message} Only the runs that are known so far can be played.`));
    }).then(() => {
      this.growing = this.element.ariaBusy = null;
      if (player === this) then();
    });
  }

  drawTable(hinted) {
    const { game, source } = this;
    // A scenario's columns list its statements among the VM's steps, so then the source is not needed.
    const onSource = Boolean(source) && (game.byLine || game.board.threads.every((t) => t.sections.length === 0));
    for (const [name, on] of Object.entries({ "on-source": onSource, "by-line": game.byLine, crowded: game.names.length > 4 })) {
      this.element.classList.toggle(name, on);
    }
    while (this.columns.length < game.names.length) {
      this.columns.push(new Column(this, this.columns.length));
      this.lineup.append(this.columns.at(-1).element);
    }
    for (const column of this.columns) column.update(hinted);
    fill(this.picture, drawPicture(game));
    reveal(this.picture, this.picture.querySelector(".changed"));
    const changes = drawChanges(game, game.before, game.state);
    fill(this.changes, h("span", {}, changes.length > 0 ? "Changed:" : game.at > 0 ? "No value changed." : "Nothing has moved yet."), changes);
    if (onSource) source.update(game);
  }

  drawToolbar() {
    const { game, tools } = this;
    const beats = game.beats();
    fill(this.counter, game.atEnd ? count(beats.length, "step") : `step ${beats.filter((beat) => beat.end <= game.at).length} of ${beats.length}`);
    tools.undo.ariaDisabled = tools.reset.ariaDisabled = game.at === 0;
    tools.redo.ariaDisabled = game.atEnd;
    tools.back.hidden = !game.kept;
    if (!tools.play) return;
    tools.play.firstChild.data = this.playing ? "Pause" : "Play";
    tools.steps.ariaPressed = !game.byLine;
  }

  drawDiagram() {
    const { sequence, game } = this;
    fill(sequence, this.diagram.open && drawSequence(game, this.source, (at) => this.act(() => this.seek(at))));
    sequence.scrollTop = sequence.scrollHeight;
    sequence.scrollLeft = ([...sequence.querySelectorAll(".life:has(.name)")].at(-1)?.offsetLeft ?? 0) - sequence.clientWidth / 3;
  }

  move(edges, thread) {
    if (edges.length === 0) return this.update({ message: excuseOf(this.game, thread) });
    this.game.take(edges);
    this.update({ own: true });
  }

  seek(at) {
    this.game.seek(at);
    this.update();
  }

  unfold() {
    this.game.byLine = !this.game.byLine;
    this.seek(this.game.at);
  }

  // replace loads another run, and keeps a way back to the player's own.
  replace(edges, at, given) {
    const { game } = this;
    if (game.path.length > 0 && !(beginsWith(edges, game.path) && game.given)) {
      game.kept = game.snapshot;
      if (this.link) address.keep();
    }
    game.load(edges, at, given);
  }

  goBack() {
    const { game } = this;
    if (!game.kept) return;
    game.load(...game.kept);
    game.kept = undefined;
    this.update();
  }

  // play shows a run from its start, a step at a time, and what finale returns at its end.
  // Any other action pauses it, and Redo goes on.
  play(edges, finale) {
    this.replace(edges, matchMedia("(prefers-reduced-motion: reduce)").matches ? edges.length : 0, { finale });
    this.update({ playOn: true });
  }

  toggle() {
    if (!this.playing && this.game.atEnd) this.game.seek(0);
    this.update({ playOn: !this.playing });
  }

  advance() {
    this.game.seek(this.game.nextBeat.end);
    this.update({ playOn: true });
  }

  share() {
    const field = linkField(this.link);
    this.update({ message: ["Copy this link: ", field] });
    field.select();
  }
}

const linkField = (fragment) => h("input.link", { readonly: "readonly", "aria-label": "The link", value: new URL(fragment, location.href).href });

addEventListener("keydown", (event) => {
  const typing = event.target.matches?.("textarea, select, input[type=text]");
  if (typing || event.ctrlKey || event.metaKey || event.altKey || !player?.element.isConnected) return;
  // The key's place counts, not its character, which Shift and the keyboard's layout change.
  const column = player.columns[/^(?:Digit|Numpad)([1-9])$/.exec(event.code)?.[1] - 1];
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const control = [...document.querySelectorAll("[aria-keyshortcuts]")].find((element) => element.ariaKeyShortcuts === key);
  if (!column && !control) return;
  event.preventDefault();
  (column ? (event.shiftKey ? column.runButton : column.stepButton) : control).click();
});
