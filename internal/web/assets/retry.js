// Trying a schedule that has won on one board on another.

// Retry follows the turns of a schedule. In each, the thread gets as far in its code as it did before:
// it takes the steps that are new on the way, and stands still for one that it has passed or lacks.
//
// On the same VM, a thread that has to wait has met the mend, so the retry ends there, and stopped
// names that turn. Another VM has other locks, so there a thread that is in the way goes ahead first,
// and detours lists each time that one did. If nothing stops the schedule, all threads run to their end.
class Retry {
  edges = [];
  detours = [];

  constructor(old, turns, graph) {
    Object.assign(this, { old, graph });
    this.stopped = turns.find((turn, i) => !this.follow(turn, turns.slice(i)));
    if (!this.stopped) this.finish(turns.at(-1).thread);
  }

  get state() {
    return this.edges.at(-1)?.to ?? 0;
  }

  // follow takes one turn, which is the first of those that are left. It reports whether it could.
  follow(turn, left) {
    const { old, graph } = this;
    const { thread } = turn;
    const [before, after] = [old.place(turn.from, thread), old.place(turn.to, thread)];
    const next = () => graph.place(this.state, thread).step;
    const target = this.counterpart(thread, before.row);
    if (!after.step) return this.runThrough(thread, Infinity);
    // A thread that queues for a monitor takes several steps on one row.
    if (before.row === after.row) return this.runThrough(thread, target - 1) && (next() !== turn.step || this.step(thread));
    if (target >= 0) return this.runThrough(thread, target);
    // One step stands in for another, as getState() does for isAlive().
    return !next() || left.some((t) => t.thread === thread && t.step === next()) || this.step(thread);
  }

  // counterpart finds a row of the old listing in the new one, by its name and by how many before it share that.
  counterpart(thread, id) {
    const [old, rows] = [this.old, this.graph].map((graph) => listedRows(graph, thread));
    const row = old.find((r) => r.id === id);
    const namesakes = (list) => list.filter((r) => r.step === row.step);
    return rows.indexOf(namesakes(rows)[namesakes(old).indexOf(row)]);
  }

  // runThrough runs a thread until it has left the row at an index of its listing, or has gone round it.
  runThrough(thread, target) {
    const rows = listedRows(this.graph, thread);
    const index = () => rows.findIndex((row) => row.id === this.graph.place(this.state, thread).row);
    for (const seen = new Set(); index() >= 0 && index() <= target && !seen.has(this.state); ) {
      const from = index();
      seen.add(this.state);
      if (!this.step(thread)) return false;
      if (from === target && index() !== target) break;
    }
    return true;
  }

  step(thread) {
    const { old, graph } = this;
    if (!graph.usual(this.state, thread) && graph.board.vm !== old.board.vm) this.makeWay(thread);
    const edge = graph.usual(this.state, thread);
    if (edge) this.edges.push(edge);
    return Boolean(edge);
  }

  // makeWay runs another thread just far enough for this one to move.
  makeWay(thread) {
    const { graph } = this;
    for (const other of graph.names.keys()) {
      const run = graph.alone(this.state, other);
      const steps = 1 + run.findIndex((edge) => graph.usual(edge.to, thread));
      if (steps === 0) continue;
      this.detours.push({ thread, waitsFor: graph.place(this.state, thread).waitsFor, other, steps });
      return this.edges.push(...run.slice(0, steps));
    }
  }

  // finish runs one thread after another, until none can move or a state comes round again. The one that
  // made the winning move goes first, so that the end of its call is not made a new race.
  finish(first) {
    const threads = [first, ...this.graph.names.keys()];
    for (const seen = new Set(); !seen.has(this.state); ) {
      seen.add(this.state);
      this.edges.push(...(threads.map((thread) => this.graph.alone(this.state, thread)).find((run) => run.length > 0) ?? []));
    }
  }
}

const listedRows = (graph, thread) => graph.board.threads[thread].sections.flatMap((s) => s.rows).filter((row) => !row.removed);

// drawRetryVerdict says how a retry ended, once the game stands at that end.
function drawRetryVerdict({ stopped, detours }, game) {
  const name = (thread) => code(game.names[thread]);
  const { broken } = game.ending(game.state);
  const calls = game.calls();
  const lastCalls = game.names.map((_, thread) => calls.findLast((call) => call.thread === thread)).filter(Boolean);
  const changes = detours.map(({ thread, waitsFor, other, steps }) =>
    [" On this VM ", name(thread), ` had to wait for ${waitsFor}, so `, name(other), ` went ${count(steps, "step")} ahead.`]);
  if (stopped && !broken) return [h("strong", {}, "Stopped. "), "It is the turn of ", name(stopped.thread), ", but ", excuseOf(game, stopped.thread), changes];
  return [
    broken?.map(({ name, doc }) => [h("strong", {}, `The goal is not met, but ${name} is broken. `), `It promises: ${doc}`]) ??
      [h("strong", {}, "No harm done. "), "The schedule was played, and then every thread ran to its end."],
    changes, lastCalls.map((call) => [" ", code(`${game.names[call.thread]}: ${callText(call)}`), "."]),
  ];
}
