// Walking a board, the state graph that package board exports. Nothing here knows a protocol.

// A thread takes these ways only if the player says so.
const excuses = ["fault", "timeout", "spurious"];

class Graph {
  constructor(board) {
    this.use(board);
  }

  // use also takes a board that has grown. Its states and moves have kept their numbers.
  use(board) {
    this.board = board;
    this.names = board.threads.map((t) => t.name);
  }

  // isOpen says whether the board has every move of a state.
  isOpen(state) {
    return this.board.whole || this.board.opened?.includes(state);
  }

  // edges lists the moves that can happen in a state: of one thread, or of all.
  edges(from, thread) {
    const flat = this.board.edges[from];
    const edges = [];
    for (let i = 0; i < flat.length; i += 2) {
      const move = this.board.moves[flat[i]];
      edges.push({ ...move, id: flat[i], from, to: from + flat[i + 1], thread: this.names.indexOf(move.actor) });
    }
    return edges.filter((edge) => thread === undefined || edge.thread === thread);
  }

  // usual is the move that a thread makes if the player has nothing to choose.
  usual(state, thread) {
    const edges = this.edges(state, thread).filter((e) => !excuses.includes(e.choice));
    return edges.find((e) => !e.choice) ?? (edges.length === 1 ? edges[0] : undefined);
  }

  place(state, thread) {
    const t = this.board.threads[thread];
    return t.places[t.at[state]];
  }

  // section is the index of the one in a thread's listing that has some row.
  section(thread, row) {
    return this.board.threads[thread].sections.findIndex((s) => s.rows.some((r) => !r.removed && r.id === row));
  }

  // endsLine says whether a move ends a line of Java, or a statement of a scenario.
  endsLine({ last, from, to, thread }) {
    return last || this.section(thread, this.place(from, thread).row) !== this.section(thread, this.place(to, thread).row);
  }

  // value is empty for a variable that does not exist in the state.
  value(state, field) {
    return field.values[field.at[this.board.memory[state]]];
  }

  changes(from, to) {
    return this.board.fields.filter((field) => this.value(from, field) !== this.value(to, field) && this.value(to, field));
  }

  ending(state) {
    return this.board.endings[this.board.ending[state]];
  }

  toGo(state) {
    return this.board.toGo?.[state] ?? -1;
  }

  // alone lists the moves of a thread that has the machine to itself, until it blocks, spins or wins.
  alone(state, thread) {
    const edges = [];
    const seen = new Set();
    for (let edge; !seen.has(state) && this.toGo(state) !== 0 && (edge = this.usual(state, thread)); state = edge.to) {
      seen.add(state);
      edges.push(edge);
    }
    return edges;
  }

  // line lists a move and the rest of its thread's line, with the VM's asides that come up on the way.
  line(first) {
    const edges = [first];
    const seen = new Set([first.from]);
    for (let ended = this.endsLine(first), state = first.to; !seen.has(state) && this.toGo(state) !== 0; state = edges.at(-1).to) {
      seen.add(state);
      const aside = this.edges(state).find((e) => e.aside && !e.choice);
      const edge = aside ?? (!ended && this.usual(state, first.thread));
      if (!edge) break;
      edges.push(edge);
      ended ||= !aside && this.endsLine(edge);
    }
    return edges;
  }

  follow(route) {
    let state = 0;
    return route.map((id) => {
      const edge = this.edges(state).find((e) => e.id === id);
      state = edge.to;
      return edge;
    });
  }

  // hint is the longest stretch that one thread can run along a shortest way to the goal.
  hint(state) {
    const nearer = (from, thread) => this.edges(from, thread).find((e) => this.toGo(from) > 0 && this.toGo(e.to) === this.toGo(from) - 1);
    const stretches = this.names.map((_, thread) => {
      const edges = [];
      for (let edge = nearer(state, thread); edge; edge = nearer(edge.to, thread)) edges.push(edge);
      return edges;
    });
    return stretches.reduce((best, edges) => (edges.length > best.length ? edges : best));
  }
}

const beginsWith = (edges, first) => first.every((edge, i) => edge.id === edges[i]?.id);

// Game is a position on a board, with the moves that led to it and those that can be redone.
class Game extends Graph {
  path = [];
  at = 0;
  // before is the state that the picture marks changes against.
  before = 0;
  // given is set while the path is one that the page has loaded. Its cycle is the number of moves at the end that repeat
  // for ever, and its finale returns what to say at the end, given what would be said otherwise.
  given;
  // kept is the snapshot of a run of the player's own, which another has replaced.
  kept;
  byLine = false;

  get taken() {
    return this.path.slice(0, this.at);
  }

  get state() {
    return this.at ? this.path[this.at - 1].to : 0;
  }

  get won() {
    return this.toGo(this.state) === 0;
  }

  // snapshot is what load needs to come back here.
  get snapshot() {
    return [this.path, this.at, this.given];
  }

  get atEnd() {
    return this.at === this.path.length;
  }

  // beats cuts the path into what the player takes as one step: a move, or by lines all that one thread does
  // on a line before another runs. Its lead is the move that it is named after. One always ends at the position.
  beats() {
    const beats = [];
    let own;
    for (const [i, edge] of this.path.entries()) {
      const goesOn = this.byLine && i > 0 && i !== this.at && (edge.aside || (own?.thread === edge.thread && !this.endsLine(own)));
      if (!goesOn) beats.push({ start: i, lead: edge, edges: [] });
      const beat = beats.at(-1);
      beat.edges.push(edge);
      Object.assign(beat, { end: i + 1, to: edge.to, lead: beat.lead.aside && !edge.aside ? edge : beat.lead });
      if (!edge.aside) own = edge;
    }
    return beats;
  }

  get lastBeat() {
    return this.beats().find((beat) => beat.end === this.at);
  }

  get nextBeat() {
    return this.beats().find((beat) => beat.start === this.at);
  }

  load(path, at, given) {
    Object.assign(this, { path, given });
    this.seek(at);
  }

  seek(at) {
    this.at = Math.max(0, Math.min(at, this.path.length));
    this.before = this.lastBeat?.edges[0].from ?? 0;
  }

  // take keeps the rest of the path if the moves are its own next ones.
  take(edges) {
    if (!beginsWith(this.path.slice(this.at), edges)) Object.assign(this, { path: [...this.taken, ...edges], given: undefined });
    Object.assign(this, { before: this.state, at: this.at + edges.length });
  }

  // calls lists the scenario's calls so far. A call that has not returned has no result.
  calls() {
    const calls = [];
    const open = this.names.map(() => []);
    for (const [i, edge] of this.taken.entries()) {
      const stack = open[edge.thread];
      const begin = (text) => {
        if (!text || stack.some((call) => call.text === text)) return;
        calls.push({ text, thread: edge.thread, depth: stack.length, first: i, last: this.at - 1 });
        stack.push(calls.at(-1));
      };
      begin(this.place(edge.from, edge.thread).call);
      for (const { call, result } of edge.returns ?? []) {
        begin(call);
        const [done] = stack.splice(stack.findIndex((c) => c.text === call), 1);
        Object.assign(done, { last: i, result: String(result) });
      }
    }
    return calls;
  }
}
