// Source text, in colours and with its line numbers. The editor and the player both draw it so.

const keywords = Object.fromEntries(Object.entries({
  java: `abstract assert boolean break case catch char class continue default do else enum extends final finally for if implements import
    instanceof int interface long new package private protected public record return static super switch synchronized this throw throws try
    var void volatile while yield`,
  threads: `actor always attached carriers daemon else fault handler hook if invariant lock never new on possible reachable service synchronized
    thread throw try var via violates virtual vms while`,
  protocol: `acquire after await before call drop else extends field fragment ghost global goto guarded if in insert invariant like local lock
    only or otherwise pick procedure protocol query record release replace return symbol thread throw when window`,
}).map(([language, words]) => [language, new Set(words.split(/\s+/))]));

const tokenPattern = new RegExp([
  /(?<comment>\/\/.*|\/\*[^]*?(?:\*\/|$))/u,
  /(?<string>"""[^]*?(?:"""|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n]){1,6}')/u,
  /(?<number>\b\d\w*|\b(?:true|false|null)\b)/u,
  /(?<word>[\p{L}_$][\p{L}\d_$]*)/u,
].map((part) => part.source).join("|"), "gu");

// colour cuts a text into lines, and each into pieces of the form [kind, text]. Plain text has no kind.
function colour(text, language) {
  const lines = [[]];
  const add = (kind, piece) => piece.split("\n").forEach((part, i) => {
    if (i > 0) lines.push([]);
    if (part) lines.at(-1).push([kind, part]);
  });
  let end = 0;
  for (const { 0: token, index, groups } of text.matchAll(tokenPattern)) {
    const kind = !groups.word ? Object.keys(groups).find((name) => groups[name])
      : keywords[language].has(token) ? "keyword" : /^\p{Lu}/u.test(token) && "type";
    if (!kind) continue;
    add("", text.slice(end, index));
    add(kind, token);
    end = index + token.length;
  }
  add("", text.slice(end));
  return lines;
}

// drawLine leaves the number to a counter of the style sheet's, so that it is not copied with the text.
const drawLine = (pieces) => h(".line", {}, h("span.text", {}, pieces.map(([kind, text]) => (kind ? h(`span.${kind}`, {}, text) : text))));

const drawCode = (text, language) => h(".code", {}, colour(text.replace(/\n$/, ""), language).map(drawLine));

// reveal scrolls a box, and not the page, until a row and a few after it are in view.
function reveal(box, row) {
  if (!row) return;
  const top = row.getBoundingClientRect().top - box.getBoundingClientRect().top;
  if (top < row.offsetHeight || top > box.clientHeight - 3 * row.offsetHeight) box.scrollTop += top - box.clientHeight / 3;
}

// SourcePane marks the line on which each thread stands.
class SourcePane {
  marked = [];

  constructor({ source, language }) {
    this.texts = source.split("\n");
    this.code = drawCode(source, language);
    this.element = h("section.source", { "aria-label": "The source", tabindex: "0" }, this.code);
  }

  // text is that of a line, or undefined for no line.
  text(line) {
    return this.texts[line - 1]?.trim();
  }

  update(game) {
    const row = (line) => this.code.children[line - 1];
    for (const line of this.marked.splice(0)) {
      line.className = "line";
      line.firstChild.remove();
    }
    for (const [thread, name] of game.names.entries()) {
      const { line, waitsFor } = game.place(game.state, thread);
      if (!row(line)) continue;
      if (!this.marked.includes(row(line))) {
        row(line).classList.add("here", hue(thread));
        row(line).prepend(h("span.chips", {}));
        this.marked.push(row(line));
      }
      row(line).firstChild.append(h(`span.chip.${hue(thread)}`, { class: waitsFor && "waits" }, name, waitsFor && " waits"));
    }
    const { lead } = game.lastBeat ?? game.nextBeat ?? { lead: { thread: 0, from: 0 } };
    if (game.names.length > 0) reveal(this.element, row(game.place(game.state, lead.thread).line) ?? row(game.place(lead.from, lead.thread).line));
  }
}
