// A position as a link: #...&moves=main:5,t:1,main:1:timeout says who moved, how often and which way.

const maxLinkSteps = 5000;

class BadLink extends Error {}

// A Java thread's name may have the marks that part the moves, so those are escaped once more than the rest.
const escapeWord = (word) => encodeURIComponent(String(word).replace(/[%,:]/g, encodeURIComponent));
const unescapeWord = (word) => word?.replace(/%(25|2C|3A)/g, decodeURIComponent);

function spellMoves(edges) {
  const stretches = [];
  for (const { actor, choice } of edges) {
    const last = stretches.at(-1);
    if (last?.actor === actor && last.choice === choice) last.steps++;
    else stretches.push({ actor, choice, steps: 1 });
  }
  return stretches.map((s) => [s.actor, s.steps, s.choice].filter(Boolean).map(escapeWord).join(":")).join(",");
}

function readMoves(graph, text) {
  const edges = [];
  for (const stretch of text ? text.split(",") : []) {
    const [, actor, steps, choice] = /^([^:]+):(\d+)(?::([^:]+))?$/.exec(stretch)?.map(unescapeWord) ?? [];
    if (!actor) throw new BadLink(`"${stretch.slice(0, 40)}" is not a thread and a number of steps`);
    if (edges.length + Number(steps) > maxLinkSteps) throw new BadLink(`it has more than ${count(maxLinkSteps, "step")}`);
    for (let i = 0; i < Number(steps); i++) {
      const edge = graph.edges(edges.at(-1)?.to ?? 0).find((e) => e.actor === actor && e.choice === choice);
      if (!edge) throw new BadLink(`step ${edges.length + 1}, by ${actor.slice(0, 40)}, cannot happen`);
      edges.push(edge);
    }
  }
  return edges;
}

// readPosition is how many of a run's moves have been taken. The others can be redone.
function readPosition(link, edges) {
  const text = link.get("at") ?? String(edges.length);
  if (!/^\d+$/.test(text) || Number(text) > edges.length) throw new BadLink(`its run has no step "${text.slice(0, 40)}"`);
  return Number(text);
}

// sizeOf counts a link's characters as they were meant, however a mail program has escaped them since.
const sizeOf = (link) => [...link].filter(([name]) => name !== "size").flat().join("").length;

function linkTo(where, edges = []) {
  return "#" + [new URLSearchParams(where), edges.length && "moves=" + spellMoves(edges)].filter(Boolean).join("&");
}

// sealed puts a link's size first, since any beginning of a link to a position is a link to an earlier one.
const sealed = (fragment) => `#size=${sizeOf(new URLSearchParams(fragment.slice(1)))}&${fragment.slice(1)}`;

// linkToPosition leads to where a game stands on a run.
const linkToPosition = (where, game, edges) => sealed(linkTo({ ...where, ...(!game.atEnd && { at: game.at }) }, edges));

// pick returns the item of a list that a link names by its number, from 1.
function pick(list, link, name) {
  const text = link.get(name) ?? "1";
  const item = list[Number(text) - 1];
  if (!item) throw new BadLink(`there is no ${name} "${text.slice(0, 40)}"`);
  return item;
}

function readLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const hasOnlySize = link.has("size") && link.size === 1;
  if (hasOnlySize || sizeOf(link) < Number(link.get("size")) || /[&=]$/.test(location.hash) || /[#&][^=]+$/.test(location.hash)) {
    throw new BadLink("it has been cut short");
  }
  return link;
}

// route draws the page that the address names, now and whenever it changes. For a bad link it
// draws the first page, under a message. draw may return a promise.
function route(draw) {
  const follow = () => {
    const refuse = (error) => {
      if (!(error instanceof BadLink)) throw error;
      draw(new URLSearchParams());
      document.getElementById("page").prepend(h("p.notice", { role: "alert" }, `That link does not fit this page: ${error.message}.`));
    };
    address.cancel();
    try {
      draw(readLink())?.catch?.(refuse);
    } catch (error) {
      refuse(error);
    }
    scrollTo(0, 0);
  };
  addEventListener("hashchange", follow);
  follow();
}

// address keeps the address bar at the position, so that a reload or Back finds it. Browsers allow a page only so many
// changes, Safari 100 in 10 seconds. Past most of those, a change waits for a pause, or for a click that may leave the page.
const address = {
  times: [],
  set(fragment) {
    this.cancel();
    this.times = this.times.filter((time) => time > performance.now() - 10_000);
    this.due = { fragment, over: location.hash };
    if (this.times.length < 80) this.flush();
    else this.timer = setTimeout(() => this.flush(), 300);
  },
  flush() {
    if (this.due?.over === location.hash && this.due.fragment !== location.hash) {
      history.replaceState(null, "", this.due.fragment);
      this.times.push(performance.now());
    }
    this.cancel();
  },
  cancel() {
    clearTimeout(this.timer);
    this.due = undefined;
  },
  // keep leaves the position behind in the browser's history.
  keep() {
    this.flush();
    history.pushState(null, "", location.hash || "#");
  },
};

addEventListener("click", (event) => event.target.closest?.(".player") || address.flush(), { capture: true });
addEventListener("beforeunload", () => address.flush());
