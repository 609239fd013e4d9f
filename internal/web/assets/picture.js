// The live picture: each thread's records, the locks and the variables.

const isQuery = ({ box, label }) => box === "answer" && /^\w+\(\)$/.test(label);

function drawPicture(game) {
  const value = (field) => game.value(game.state, field);
  const changed = new Set(game.changes(game.before, game.state));
  const mark = (field) => changed.has(field) && "changed";
  const was = (field) => changed.has(field) && game.value(game.before, field) && `was ${game.value(game.before, field)}`;
  const inBox = (box, thread) => game.board.fields.filter((f) => f.box === box && f.thread === thread && value(f));
  const cell = (field) =>
    h(".field", { class: mark(field), title: was(field), "data-field": field.name }, h("span", {}, field.label), code(value(field)));

  function drawLock(field) {
    const holder = game.names.indexOf(value(field));
    const lock = cell(field);
    if (holder >= 0) lock.classList.add("held", hue(holder));
    return lock;
  }

  const group = (title, cells, kind) => cells.length > 0 && h(".group", { class: kind }, h("h3", {}, title), h(".cells", {}, cells));
  const drawn = [
    !game.byLine && game.names.map((name, thread) => drawThread({ value, mark, inBox, cell }, name, thread)),
    group("Locks", inBox("lock").map(drawLock)),
    group("Program", inBox("variable").map(cell)),
    game.names.map((name, thread) =>
      group(code(name), [...inBox("local", name), ...inBox("answer", name).filter((field) => game.byLine && isQuery(field))].map(cell), hue(thread))),
    !game.byLine && group("VM", inBox("other").map(cell)),
    group("Output", inBox("output").map((field) => h("pre", { class: mark(field) }, value(field)))),
  ].flat().filter(Boolean);
  return drawn.length > 0 ? drawn : h("p.legend", {}, "There are no variables yet.");
}

// drawChanges lists in short what differs between two states, apart from any box that is left out.
function drawChanges(game, from, to, leftOut) {
  // Among the VM's steps, a query only repeats the field that it reads. A print has a note of its own.
  const isShown = (field) => (game.byLine ? isQuery(field) || ["lock", "variable", "local"].includes(field.box) : !isQuery(field) && field.box !== "output");
  return game.changes(from, to).filter((field) => field.box !== leftOut && isShown(field)).map((field) => {
    const value = game.value(to, field);
    if (field.box === "window") {
      const verb = value === "true" ? "opens" : "closes";
      return h(`small.${verb}`, {}, `${field.thread}: window ${verb}: ${field.label}`);
    }
    return code(field.box === "lock" && value !== "free" ? `${field.name} held by ${value}` : `${field.name} = ${value}`);
  });
}
