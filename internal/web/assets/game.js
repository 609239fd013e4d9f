// Walking a board, the state graph that package board exports. Nothing here knows a protocol.

class Graph {
  constructor(board) {
    this.board = board;
    this.names = board.threads.map((t) => t.name);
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
    const edges = this.edges(state, thread).filter((e) => e.choice !== "fault" && e.choice !== "timeout");
    return edges.find((e) => !e.choice) ?? (edges.length === 1 ? edges[0] : undefined);
  }

  place(state, thread) {
    const t = this.board.threads[thread];
    return t.places[t.at[state]];
  }

  value(state, field) {
    return field.values[field.at[this.board.memory[state]]];
  }

  changes(from, to) {
    return this.board.fields.filter((field) => this.value(from, field) !== this.value(to, field));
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

// Game is a position on a board, with the moves that led to it and those that can be redone.
class Game extends Graph {
  path = [];
  at = 0;
  // before is the state that the picture marks changes against.
  before = 0;
  // cycle is the number of moves at the end of the path that repeat for ever.
  cycle = 0;

  get taken() {
    return this.path.slice(0, this.at);
  }

  get state() {
    return this.at ? this.path[this.at - 1].to : 0;
  }

  get won() {
    return this.toGo(this.state) === 0;
  }

  load(path, at, cycle = 0) {
    Object.assign(this, { path, at, cycle, before: at ? path[at - 1].from : 0 });
  }

  seek(at) {
    this.load(this.path, Math.max(0, Math.min(at, this.path.length)), this.cycle);
  }

  take(edges) {
    const path = [...this.taken, ...edges];
    Object.assign(this, { before: this.state, path, at: path.length, cycle: 0 });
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
