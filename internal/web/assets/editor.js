// The editor: a see-through text area, over the same text in colours.

const indent = "    ";

class Editor {
  // drawn has each line as it was last drawn, so that a key redraws only those that it changes.
  drawn = [];

  constructor(id, label, onInput) {
    this.code = h(".code", { "aria-hidden": "true" });
    this.input = h("textarea", {
      id, "aria-label": label, wrap: "off", spellcheck: "false", autocapitalize: "off", autocomplete: "off", autocorrect: "off",
      oninput: () => {
        this.draw();
        onInput(this.input.value);
      },
      onkeydown: (event) => this.key(event),
      onbeforeinput: (event) => this.keepIndent(event),
    });
    this.fixed = h(".fixed", {});
    this.element = h(".editor", {}, h(".sheet", {}, h(".editable", {}, this.code, this.input), this.fixed));
  }

  // set may be given a text that follows the user's, and cannot be edited.
  set(text, language, fixed) {
    if (this.input.value !== text) this.input.value = text;
    this.language = language;
    fill(this.fixed, fixed && [h("p", {}, "The test, which you cannot change"), drawCode(fixed, language)]);
    this.draw();
  }

  // firstFixed is the number of the fixed text's first line. One empty line parts it from the user's.
  get firstFixed() {
    return this.input.value.replace(/\n$/, "").split("\n").length + 2;
  }

  draw() {
    const lines = colour(this.input.value, this.language);
    const [old, now] = [this.drawn, lines.map((pieces) => JSON.stringify(pieces))];
    const most = Math.min(old.length, now.length);
    let [head, tail] = [0, 0];
    while (head < most && old[head] === now[head]) head++;
    while (head + tail < most && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
    const rows = [...this.code.children];
    for (const row of rows.slice(head, old.length - tail)) row.remove();
    for (const pieces of lines.slice(head, now.length - tail)) this.code.insertBefore(drawLine(pieces), rows[old.length - tail] ?? null);
    this.drawn = now;
    this.fixed.querySelector(".code")?.style.setProperty("counter-reset", `line ${this.firstFixed - 1}`);
    this.input.scrollTo(0, 0); // the sheet has grown instead
  }

  row(line) {
    const fixed = this.fixed.querySelector(".code")?.children[line - this.firstFixed];
    return fixed ?? this.code.children[Math.min(line, this.drawn.length) - 1];
  }

  // mark puts each problem beside its line, in place of any that were there.
  mark(problems) {
    for (const note of this.element.querySelectorAll(".problem")) note.remove();
    for (const { line, text } of problems.toReversed()) {
      this.row(line).querySelector(".problem")?.remove();
      this.row(line).append(h("span.problem", {}, text));
    }
    if (problems.length > 0) reveal(this.element, this.row(problems[0].line));
  }

  goTo({ line, column = 1 }) {
    const before = this.input.value.split("\n").slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    this.input.focus({ preventScroll: true });
    this.input.setSelectionRange(before + column - 1, before + column - 1);
    this.row(line).scrollIntoView({ block: "center" });
  }

  // key has Tab indent, and Shift+Tab undo that. After Escape, they leave the editor as they do anywhere else.
  key(event) {
    const { value, selectionStart, selectionEnd } = this.input;
    const leaving = this.escaped;
    this.escaped = event.key === "Escape" || (leaving && event.key === "Shift");
    if (event.key !== "Tab" || leaving) return;
    if (selectionStart === selectionEnd && !event.shiftKey) return this.type(event, indent);
    const start = value.slice(0, selectionStart).lastIndexOf("\n") + 1;
    const lines = value.slice(start, selectionEnd);
    const text = event.shiftKey ? lines.replace(/^( {1,4}|\t)/gm, "") : lines.replace(/^(?=.)/gm, indent);
    if (text === lines) return;
    this.input.setSelectionRange(start, selectionEnd);
    this.type(event, text);
    if (selectionStart < selectionEnd) this.input.setSelectionRange(start, start + text.length);
  }

  // keepIndent gives a new line that of the last, and lets a closing brace step back.
  keepIndent(event) {
    const { value, selectionStart, selectionEnd } = this.input;
    const line = value.slice(0, selectionStart).split("\n").at(-1);
    if (event.inputType === "insertLineBreak") {
      this.type(event, "\n" + /^[ \t]*/.exec(line)[0] + (line.trimEnd().endsWith("{") ? indent : ""));
    } else if (event.inputType === "insertText" && event.data === "}" && line.endsWith(indent) && !line.trim()) {
      this.input.setSelectionRange(selectionStart - indent.length, selectionEnd);
      this.type(event, "}");
    }
  }

  type(instead, text) {
    instead.preventDefault();
    document.execCommand("insertText", false, text); // nothing else keeps the browser's undo
  }
}
