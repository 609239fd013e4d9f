// The part of the picture that shows one thread: its three records and its windows.

const terms = {
  "Thread object": "The java.lang.Thread that a program holds. Its threadStatus field is what getState() reads.",
  eetop: "A field of the Thread object that points to its JavaThread, or is 0. On HotSpot it is what isAlive() reads.",
  JavaThread: "The VM's own record of a thread. It is allocated by a start or an attach, and freed at the end.",
  OSThread: "The VM's record of the operating system's thread. Parent and child shake hands through its state.",
  window: "A span of steps in which two views of one thread disagree. A race is a step that lands inside one.",
};

// What the picture says of a second JavaThread and of its OS thread, at each stage of their making.
const secondRecords = {
  allocated: ["allocated, not yet bound", "created"],
  linked: ["linked to the Thread object"],
  bound: ["bound to the Thread object", "created"],
};

// drawThread is given the picture's cells, and draws nothing for a thread that has no records.
function drawThread({ value, mark, inBox, cell }, name, thread) {
  if (["answer", "object", "life"].every((box) => inBox(box, name).length === 0)) return null;
  const [[life], [pointer], [second]] = ["life", "pointer", "second"].map((box) => inBox(box, name));
  const stage = second && secondRecords[value(second)] && value(second);
  const record = (title, fields, absent) =>
    h(".record", { class: absent && "absent" }, h("h4", { title: terms[title] }, title), fields.map(cell),
      absent ? h("p", {}, absent) : stage && fields.length === 0 && h("p", {}, "still in use"));

  function drawFirst(absent) {
    const [native, os] = [inBox("native", name), inBox("os", name)];
    // The model has one flag for the thread list, which a second JavaThread shares.
    const own = (fields) => fields.filter((field) => !stage || (!absent && field.label !== "on thread list"));
    const title = (label) => (stage ? `first ${label}` : label);
    return h(".natives", {}, record(title(life.label), own(native), absent), os.length > 0 && record(title("OSThread"), own(os), absent));
  }

  function drawSecond() {
    const titles = [second.label, "second OS thread"];
    return h(".natives.second", { "data-field": second.name },
      secondRecords[stage].map((note, i) => h(".record", { class: mark(second) }, h("h4", {}, titles[i]), h("p", {}, note))));
  }

  function drawRecords() {
    const object = h("div", {}, record("Thread object", inBox("object", name)), h(".answers", {}, inBox("answer", name).map(cell)));
    if (!life) return object;
    const absent = value(life) !== "live" && (value(life) === "none" ? "not allocated" : value(life));
    const set = pointer && value(pointer) === "true";
    // The arrow points at the topmost record.
    const moved = stage && stage !== "allocated";
    const natives = [drawFirst(absent), stage && drawSecond()];
    return h(".records", {}, object,
      h(".pointer", { class: set ? (absent && !moved ? "dangling" : "set") : "unset", title: terms.eetop },
        h("code", { class: mark(pointer) }, pointer?.label ?? "eetop", !set && " =\u00a00")),
      h(".stacks", { class: stage && "two" }, moved ? natives.reverse() : natives));
  }

  const open = inBox("window", name).filter((field) => value(field) === "true");
  return h(".thread", { class: hue(thread) },
    h("h3", {}, "Thread ", code(name)), drawRecords(),
    // A window compares the Thread object with one JavaThread, and means nothing once there are two.
    !stage && h(".windows", { title: terms.window }, h("span", {}, open.length ? "Open windows, where these disagree:" : "No window is open."),
      open.map((field) => h("span.window", {}, field.label))));
}
