// The part of the picture that shows one thread: its three records and its windows.

const terms = {
  "Thread object": "The java.lang.Thread that a program holds. Its threadStatus field is what getState() reads.",
  eetop: "A field of the Thread object that points to its JavaThread, or is 0. On HotSpot it is what isAlive() reads.",
  JavaThread: "The VM's own record of a thread. It is allocated by a start or an attach, and freed at the end.",
  OSThread: "The VM's record of the operating system's thread. Parent and child shake hands through its state.",
  window: "A span of steps in which two views of one thread disagree. A race is a step that lands inside one.",
};

// drawThread is given the picture's cells, and draws nothing for a thread that has no records.
function drawThread({ value, mark, inBox, cell }, name, thread) {
  if (inBox("answer", name).length === 0) return null;
  const record = (title, fields, absent) =>
    h(".record", { class: absent && "absent" }, h("h4", { title: terms[title] }, title), fields.map(cell), absent && h("p", {}, absent));

  function drawRecords() {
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

  const open = inBox("window", name).filter((field) => value(field) === "true");
  return h(".thread", { class: hue(thread) },
    h("h3", {}, "Thread ", code(name)), drawRecords(),
    h(".windows", { title: terms.window }, h("span", {}, open.length ? "Open windows, where these disagree:" : "No window is open."),
      open.map((field) => h("span.window", {}, field.label))));
}
