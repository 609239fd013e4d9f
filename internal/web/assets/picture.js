// The live picture: each thread's three records, its windows, the locks and the variables.

function drawPicture(game) {
  const value = (field) => game.value(game.state, field);
  const changed = new Set(game.changes(game.before, game.state));
  const mark = (field) => changed.has(field) && "changed";
  const was = (field) => changed.has(field) && `was ${game.value(game.before, field)}`;
  const inBox = (box, thread) => game.board.fields.filter((f) => f.box === box && f.thread === thread);
  const cell = (field) =>
    h(".field", { class: mark(field), title: was(field), "data-field": field.name }, h("span", {}, field.label), code(value(field)));

  function drawLock(field) {
    const holder = game.names.indexOf(value(field));
    const lock = cell(field);
    if (holder >= 0) lock.classList.add("held", hue(holder));
    return lock;
  }

  const group = (title, cells) => cells.length > 0 && h(".group", {}, h("h3", {}, title), h(".cells", {}, cells));
  return [
    game.names.map((name, thread) => drawThread({ value, mark, inBox, cell }, name, thread)),
    group("Locks", inBox("lock").map(drawLock)),
    group("Program", inBox("variable").map(cell)),
    group("VM", inBox("other").map(cell)),
  ];
}
