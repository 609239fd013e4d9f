// The run so far, drawn two ways: as a timeline of calls, and as a sequence diagram of steps.

const callText = (call) => (call.result ? `${call.text} → ${call.result}` : `${call.text} …`);

// shownThreads leaves out the VM's own thread while a run is stepped by lines.
const shownThreads = (game) => [...game.names.keys()].filter((thread) => !game.byLine || game.board.threads[thread].kind !== "launcher");

// drawTimeline has a lane for each thread: a bar for each call, over a tick for each step.
function drawTimeline(game, seek) {
  const calls = game.calls();
  const beats = game.beats();
  const column = beats.flatMap((beat, i) => beat.edges.map(() => i + 2));
  let row = 1;
  const lanes = shownThreads(game).map((thread) => {
    const own = calls.filter((call) => call.thread === thread);
    const top = row;
    const ticks = top + own.reduce((depth, call) => Math.max(depth, call.depth + 1), 0);
    row = ticks + 1;
    return h(".lane", { class: hue(thread) },
      h("code.name", { style: `grid-area: ${top} / 1 / ${row}` }, game.names[thread]),
      own.map((call) =>
        h(".bar", { class: !call.result && "open", style: `grid-area: ${top + call.depth} / ${column[call.first]} / auto / ${column[call.last] + 1}` },
          callText(call))),
      beats.map(({ lead, end }, i) => lead.thread === thread &&
        h(".tick", {
          class: end === game.at ? "now" : end > game.at && "future",
          style: `grid-area: ${ticks} / ${i + 2}`, title: `${i + 1}. ${lead.step}`, onclick: () => seek(end),
        })));
  });
  return h(".lanes", {}, lanes);
}

// drawSequence has a lifeline for each thread and one for the state that they share. A solid arrow
// is a write. A dashed one goes to a thread that the step lets move on.
function drawSequence(game, source, seek) {
  const calls = game.calls();
  const threads = shownThreads(game);
  const shared = threads.length;
  const stuck = (state, thread) => game.place(state, thread).waitsFor || game.place(state, thread).idle;
  const arrow = (kind, from, to) =>
    h(`.arrow.${kind}`, { class: to < from && "back", style: `grid-column: ${Math.min(from, to) + 2} / ${Math.max(from, to) + 2}` });
  const cycleStart = game.given?.cycle > 0 ? game.path.length - game.given.cycle : -1;

  function drawBeat(beat, i) {
    const { lead, edges: [{ from }], to, start, end } = beat;
    const mover = Math.max(threads.indexOf(lead.thread), 0);
    const changes = drawChanges(game, from, to, "local");
    const own = game.byLine ? [] : calls.filter((call) => call.thread === lead.thread);
    const label = [
      own.filter((call) => call.first === start && call.last !== start).map((call) => h("strong", {}, call.text)),
      drawBeatName(game, source, beat),
      notesOf(game, beat).map((note) => h("strong", {}, note)),
    ];
    const busy = (thread) => calls.some((call) => call.thread === thread && call.first < end && start <= call.last);
    return [
      start <= cycleStart && cycleStart < end && h(".aside", {}, "From here, these steps repeat for ever:"),
      h(".event", { class: hue(lead.thread), onclick: () => seek(end) }, h("span.ordinal", {}, String(i + 1)),
        threads.map((thread, at) =>
          h(`.life.${hue(thread)}`, { class: busy(thread) && "busy", style: `grid-column: ${at + 2}` }, at === mover && label)),
        h(".life.shared", { style: `grid-column: ${shared + 2}` }, changes),
        changes.length > 0 && arrow("write", mover, shared),
        threads.map((thread, at) => at !== mover && stuck(from, thread) && !stuck(to, thread) && arrow("wake", mover, at))),
    ];
  }

  const conclusion = conclude(game);
  return h(".events", { style: `--lines: ${shared}` },
    h(".event.heads", {}, h("span", {}),
      threads.map((thread) => h("span", {}, h("code", { class: hue(thread) }, game.names[thread]))), h("span.shared", {}, code("shared state"))),
    game.beats().filter((beat) => beat.end <= game.at).map(drawBeat),
    conclusion && h(".aside", { class: isBad(game) && "broken" }, conclusion));
}
