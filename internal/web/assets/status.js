// The player's words: what the last step did, how the run has ended, and why a thread does not move.

// outsides has the words for the places of a Java thread that are on no line: what is next there, and what it has run.
const outsides = {
  starting: { title: "About to begin", next: "It has been started, and has not run a line yet.", ran: "the VM's steps that start it" },
  library: { title: "In the library", next: "It runs the JDK's own code, such as the loop of a pool.", ran: "the JDK's own code" },
  ending: { title: "About to end", next: "It has no more lines to run.", ran: "the VM's steps that end it" },
};

// drawBeatName gives a beat its line of the source, or else the name of its step.
function drawBeatName(game, source, { lead, edges }) {
  const { line, outside, doc } = game.place(lead.from, lead.thread);
  const choice = edges.find((edge) => edge.choice)?.choice;
  const name = game.byLine && source.text(line) ? `${line}: ${source.text(line)}` : lead.step;
  return game.byLine && outside ? h("span.name", {}, outsides[outside].ran, ".") : h("code.name", { title: doc }, name, choice && ` (${choice})`);
}

// notesOf says what a beat did, beyond the fields that it changed.
function notesOf(game, { lead, edges, to }) {
  const own = edges.filter((edge) => edge.thread === lead.thread);
  const { waitsFor } = game.place(to, lead.thread);
  return [
    ...new Set(own.flatMap((edge) => edge.notes ?? [])),
    ...own.flatMap((edge) => edge.returns ?? []).map(({ call, result }) => `${call} → ${result}`),
    ...(game.byLine && waitsFor ? [`waits for ${waitsFor}`] : []),
  ];
}

const isBad = (game) => Boolean(game.ending(game.state).broken || (game.atEnd && game.given?.bad));

// conclude says what the run has come to, if it has come to anything.
function conclude(game) {
  const { broken, finding, fate } = game.ending(game.state);
  const waits = game.names.map((name, thread) => [code(name), game.place(game.state, thread).waitsFor]).filter(([, waitsFor]) => waitsFor);
  const { cycle, finale } = (game.atEnd && game.given) || {};
  const repeating = cycle > 0 && game.beats().filter((beat) => beat.end > game.path.length - cycle).length;
  const words = [
    broken?.map(({ name, doc }) => (finding ? h("strong", {}, `It fails (${name}). `) : [h("strong", {}, `${name} is broken. `), `It promises: ${doc} `])),
    finding ? `${finding} ` : fate === "deadlock" && waits.map(([name, waitsFor]) => [name, ` waits for ${waitsFor}. `]),
    repeating && `The last ${repeating === 1 ? "step" : count(repeating, "step")} can repeat for ever. `,
  ].filter(Boolean);
  return finale ? finale(words) : words.length > 0 && words;
}

function narrate(game, source) {
  const beat = game.lastBeat;
  const { fate } = game.ending(game.state);
  const missed = game.board.toGo && !game.won && !game.given?.finale && fate !== "running" && " The goal was not met: undo, or reset.";
  const conclusion = conclude(game);
  if (conclusion) return [conclusion, missed];
  if (fate !== "running") return [fate === "exited" ? "The VM has exited." : "The run is over: no thread has anything left to do.", missed];
  if (!beat) {
    return game.byLine ? "Pick who moves. Step runs a thread to its next line."
      : "Pick who moves. Step takes one step and Run a whole statement; click a later step to run through it.";
  }
  const { actor, from, thread } = beat.lead;
  return [code(actor), game.byLine ? " ran " : " took ", drawBeatName(game, source, beat), game.byLine ? "" : [". ", game.place(from, thread).doc],
    notesOf(game, beat).map((note, i) => [i ? "; " : " ", h("strong", {}, note)])];
}

// excuseOf says why a thread did not move.
function excuseOf(game, thread) {
  const place = game.place(game.state, thread);
  const name = code(game.names[thread]);
  if (game.won) return "The goal is met. Undo or reset to try another way.";
  if (game.usual(game.state, thread)) return [name, " cannot get to that step alone."];
  if (game.edges(game.state, thread).length > 0) return [name, " needs you to choose which way it takes this step."];
  if (!place.step) return [name, " has ended."];
  if (place.idle) return [name, " has not begun."];
  if (place.waitsFor) return [name, " waits", !game.byLine && [" at ", code(place.step)], ` for ${place.waitsFor}.`];
  if (game.ending(game.state).fate !== "running") return undefined;
  return [name, " could move here, but this page holds only some runs, and none goes that way."];
}

// hintOf returns the words of a hint, and the move to point at.
function hintOf(game) {
  if (game.won) return { message: excuseOf(game, 0) };
  if (game.toGo(0) < 0) return { message: "No schedule meets the goal here. Show me tries the one that won before." };
  if (game.toGo(game.state) < 0) {
    const back = game.at - game.taken.findLastIndex((edge) => game.toGo(edge.from) >= 0);
    return { message: `Hint: the goal is out of reach from here. Undo ${count(back, "step")}.` };
  }
  const stretch = game.hint(game.state);
  const hinted = stretch.at(-1);
  const message = ["Hint: give ", code(hinted.actor), ` ${count(stretch.length, "step")}, through `, code(hinted.step),
    `. The goal is ${count(game.toGo(game.state), "step")} away.`];
  return { message, hinted };
}
