// A position as a link: #...&moves=main:5,t:1,main:1:timeout says who moved, how often and which way.

const maxLinkSteps = 5000;

class BadLink extends Error {}

function spellMoves(edges) {
  const stretches = [];
  for (const { actor, choice } of edges) {
    const last = stretches.at(-1);
    if (last?.actor === actor && last.choice === choice) last.steps++;
    else stretches.push({ actor, choice, steps: 1 });
  }
  return stretches.map((s) => [s.actor, s.steps, s.choice].filter(Boolean).map(encodeURIComponent).join(":")).join(",");
}

function readMoves(graph, text) {
  const edges = [];
  for (const stretch of text ? text.split(",") : []) {
    const [, actor, steps, choice] = /^([^:]+):(\d+)(?::([^:]+))?$/.exec(stretch) ?? [];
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

function linkTo(where, edges = []) {
  return "#" + [new URLSearchParams(where), edges.length && "moves=" + spellMoves(edges)].filter(Boolean).join("&");
}

// pick returns the item of a list that a link names by its number, from 1.
function pick(list, link, name) {
  const text = link.get(name) ?? "1";
  const item = list[Number(text) - 1];
  if (!item) throw new BadLink(`there is no ${name} "${text.slice(0, 40)}"`);
  return item;
}

// route draws the page that the address names, now and whenever it changes. For a bad link it
// draws the first page, under a message.
function route(draw) {
  const follow = () => {
    try {
      draw(new URLSearchParams(location.hash.slice(1)));
    } catch (error) {
      if (!(error instanceof BadLink)) throw error;
      draw(new URLSearchParams());
      document.getElementById("page").prepend(h("p.notice", { role: "alert" }, `That link does not fit this page: ${error.message}.`));
    }
    scrollTo(0, 0);
  };
  addEventListener("hashchange", follow);
  follow();
}
