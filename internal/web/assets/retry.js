// Trying a schedule that has won on one board on another.

// imitate follows a schedule from another board. A thread takes whatever steps lie between those
// of the schedule, and the schedule's steps that it passes by are left out. It ends at the first
// turn whose thread blocks on the way, which it returns as refused. If none does, all run to the end.
function imitate(graph, turns) {
  const edges = [];
  const state = () => edges.at(-1)?.to ?? 0;
  for (const [i, turn] of turns.entries()) {
    const thread = graph.names.indexOf(turn.actor);
    const wanted = () => turns.slice(i).some((t) => t.actor === turn.actor && t.step === graph.place(state(), thread).step);
    for (const edge of graph.alone(state(), thread)) {
      if (wanted()) break;
      edges.push(edge);
    }
    const { step } = graph.place(state(), thread);
    if (!step || (wanted() && step !== turn.step)) continue;
    const edge = graph.edges(state(), thread).find((e) => e.step === turn.step && e.choice === turn.choice) ?? graph.usual(state(), thread);
    if (edge?.step !== turn.step) return { edges, refused: { ...turn, thread } };
    edges.push(edge);
  }
  return { edges: [...edges, ...finish(graph, state())] };
}

// finish runs one thread after another, until none can move or a state comes round again.
function finish(graph, state) {
  const edges = [];
  for (const seen = new Set(); !seen.has(state); state = edges.at(-1)?.to ?? state) {
    seen.add(state);
    edges.push(...(graph.names.map((_, thread) => graph.alone(state, thread)).find((run) => run.length > 0) ?? []));
  }
  return edges;
}
