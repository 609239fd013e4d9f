// The run so far, drawn two ways: as a timeline of calls, and as a sequence diagram of steps.

const callText = (call) => (call.result ? `${call.text} → ${call.result}` : `${call.text} …`);

// drawTimeline has a lane for each thread: a bar for each call, over a tick for each step.
function drawTimeline(game, seek) {
  const calls = game.calls();
  let row = 1;
  const lanes = game.names.map((name, thread) => {
    const own = calls.filter((call) => call.thread === thread);
    const top = row;
    const ticks = top + own.reduce((depth, call) => Math.max(depth, call.depth + 1), 1);
    row = ticks + 1;
    return h(".lane", { class: hue(thread) },
      h("code.name", { style: `grid-area: ${top} / 1 / ${row}` }, name),
      own.map((call) => h(".bar", { class: !call.result && "open", style: `grid-area: ${top + call.depth} / ${call.first + 2} / auto / ${call.last + 3}` },
        callText(call))),
      game.path.map((edge, i) => edge.thread === thread &&
        h(".tick", {
          class: i + 1 === game.at ? "now" : i >= game.at && "future",
          style: `grid-area: ${ticks} / ${i + 2}`, title: `${i + 1}. ${edge.step}`, onclick: () => seek(i + 1),
        })));
  });
  return h(".lanes", {}, lanes);
}

// drawSequence has a lifeline for each thread and one for the state that they share. A solid arrow
// is a write. A dashed one goes to a thread that the step lets move on.
function drawSequence(game, seek) {
  const calls = game.calls();
  const shared = game.names.length;
  const stuck = (state, thread) => game.place(state, thread).waitsFor || game.place(state, thread).idle;
  const arrow = (kind, from, to) =>
    h(`.arrow.${kind}`, { class: to < from && "back", style: `grid-column: ${Math.min(from, to) + 2} / ${Math.max(from, to) + 2}` });
  const note = (text) => h(".aside", {}, text);

  function drawChange(edge, field) {
    const value = game.value(edge.to, field);
    if (field.box === "window") {
      const verb = value === "true" ? "opens" : "closes";
      return h(`small.${verb}`, {}, `${field.thread}: window ${verb}: ${field.label}`);
    }
    return code(field.box === "lock" && value !== "free" ? `${field.name} held by ${value}` : `${field.name} = ${value}`);
  }

  function drawStep(edge, i) {
    const changes = game.changes(edge.from, edge.to).filter((field) => field.box !== "answer" || !field.label.endsWith("()"));
    const own = calls.filter((call) => call.thread === edge.thread);
    const label = [
      own.filter((call) => call.first === i && call.last !== i).map((call) => h("strong", {}, call.text)),
      h("code", { title: game.place(edge.from, edge.thread).doc }, edge.step, edge.choice && ` (${edge.choice})`),
      own.filter((call) => call.last === i && call.result).map((call) => h("strong", {}, callText(call))),
    ];
    const busy = (thread) => calls.some((call) => call.thread === thread && call.first <= i && i <= call.last);
    return [
      game.cycle > 0 && i === game.path.length - game.cycle && note("From here, these steps repeat for ever:"),
      h(".event", { class: hue(edge.thread), onclick: () => seek(i + 1) }, h("span.number", {}, String(i + 1)),
        game.names.map((_, thread) =>
          h(`.life.${hue(thread)}`, { class: busy(thread) && "busy", style: `grid-column: ${thread + 2}` }, thread === edge.thread && label)),
        h(".life.shared", { style: `grid-column: ${shared + 2}` }, changes.map((field) => drawChange(edge, field))),
        changes.length > 0 && arrow("write", edge.thread, shared),
        game.names.map((_, thread) => thread !== edge.thread && stuck(edge.from, thread) && !stuck(edge.to, thread) && arrow("wake", edge.thread, thread))),
    ];
  }

  return h(".events", { style: `--lines: ${shared}` },
    h(".event.heads", {}, h("span", {}), game.names.map((name, thread) => h("code", { class: hue(thread) }, name)), h("code", {}, "shared state")),
    game.taken.map(drawStep),
    game.ending(game.state).broken?.map(({ name, doc }) => h(".aside.broken", {}, h("strong", {}, `${name} is broken. `), `It promises: ${doc}`)));
}
