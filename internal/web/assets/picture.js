// The live picture: each thread's three records, its windows, the locks and the variables.

const terms = {
  "Thread object": "The java.lang.Thread that a program holds. Its threadStatus field is what getState() reads.",
  eetop: "A field of the Thread object that points to its JavaThread, or is 0. On HotSpot it is what isAlive() reads.",
  JavaThread: "The VM's own record of a thread. It is allocated by a start or an attach, and freed at the end.",
  OSThread: "The VM's record of the operating system's thread. Parent and child shake hands through its state.",
  window: "A span of steps in which two views of one thread disagree. A race is a step that lands inside one.",
};

function drawPicture(game) {
  const value = (field) => game.value(game.state, field);
  const changed = new Set(game.changes(game.before, game.state));
  const mark = (field) => changed.has(field) && "changed";
  const was = (field) => changed.has(field) && `was ${game.value(game.before, field)}`;
  const inBox = (box, thread) => game.board.fields.filter((f) => f.box === box && f.thread === thread);
  const cell = (field) =>
    h(".field", { class: mark(field), title: was(field), "data-field": field.name }, h("span", {}, field.label), code(value(field)));
  const record = (title, fields, absent) =>
    h(".record", { class: absent && "absent" }, h("h4", { title: terms[title] }, title), fields.map(cell), absent && h("p", {}, absent));

  function drawRecords(name) {
    const [life] = inBox("life", name);
    const [pointer] = inBox("pointer", name);
    const object = h("div", {}, record("Thread object", inBox("object", name)), h(".answers", {}, inBox("answer", name).map(cell)));
    if (!life) return object;
    const absent = value(life) !== "live" && (value(life) === "none" ? "not allocated" : value(life));
    const set = pointer && value(pointer) === "true";
    const os = inBox("os", name);
    return h(".records", {}, object,
      h(".pointer", { class: set ? (absent ? "dangling" : "set") : "unset", title: terms.eetop },
        h("code", { class: mark(pointer) }, pointer?.label ?? "eetop", !set && " =\u00a00")),
      h(".natives", {}, record(life.label, inBox("native", name), absent), os.length > 0 && record("OSThread", os, absent)));
  }

  function drawThread({ name }, thread) {
    if (inBox("answer", name).length === 0) return null;
    const open = inBox("window", name).filter((field) => value(field) === "true");
    return h(".thread", { class: hue(thread) },
      h("h3", {}, "Thread ", code(name)), drawRecords(name),
      h(".windows", { title: terms.window }, h("span", {}, open.length ? "Open windows, where these disagree:" : "No window is open."),
        open.map((field) => h("span.window", {}, field.label))));
  }

  function drawLock(field) {
    const holder = game.names.indexOf(value(field));
    const lock = cell(field);
    if (holder >= 0) lock.classList.add("held", hue(holder));
    return lock;
  }

  const group = (title, cells) => cells.length > 0 && h(".group", {}, h("h3", {}, title), h(".cells", {}, cells));
  return [
    game.board.threads.map(drawThread),
    group("Locks", inBox("lock").map(drawLock)),
    group("Program", inBox("variable").map(cell)),
    group("VM", inBox("other").map(cell)),
  ];
}
