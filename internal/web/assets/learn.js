// The course: its contents page, a lesson's brief and result, and the progress that the browser keeps.

const progressKey = "threadlife.progress";

// progress holds the fewest steps in which each part was won. A browser may refuse to store it,
// and then it lasts as long as the page.
const progress = {
  best: {},
  load() {
    try {
      this.best = { ...this.best, ...JSON.parse(localStorage.getItem(progressKey)) };
    } catch {}
  },
  save() {
    try {
      localStorage.setItem(progressKey, JSON.stringify(this.best));
    } catch {}
  },
  won: (part) => progress.best[part.key] > 0,
  record(part, steps) {
    this.load(); // another tab may have won something
    if (!this.won(part) || steps < this.best[part.key]) this.best[part.key] = steps;
    this.save();
  },
};

const isDone = (lesson) => lesson.parts.every(progress.won);
const resume = (lesson) => linkTo((lesson.parts.find((part) => !progress.won(part)) ?? lesson.parts[0]).where);

function drawTop(course, current) {
  return [
    h("a.brand", { href: "#", title: "All lessons" }, "threadlife"),
    h("nav", { "aria-label": "Lessons" }, course.map((lesson, i) =>
      h("a.pill", { href: resume(lesson), class: isDone(lesson) && "done", title: lesson.title, "aria-current": lesson === current && "page" }, String(i + 1)))),
  ];
}

function drawContents(course) {
  const done = course.filter(isDone).length;
  const forget = () => {
    progress.best = {};
    progress.save();
    drawContents(course);
  };
  const card = (lesson, i) => h("a.card", { href: resume(lesson), class: isDone(lesson) && "done" },
    h("span.pill", { class: isDone(lesson) && "done" }, isDone(lesson) ? "✓" : String(i + 1)),
    h("h2", {}, lesson.title), h("p", {}, lesson.question),
    h("small", {}, `${lesson.parts.filter(progress.won).length} of ${count(lesson.parts.length, "part")} won`));
  player?.stop();
  show(h("header.top", {}, drawTop(course)), h("main.contents", {},
    h("h1", {}, "Be the scheduler"),
    h("p.lead", {}, "Starting a Java thread takes the JVM more than a dozen steps, and another thread may run between any two. ",
      "You choose who moves. Break a sabotaged VM, watch the real one stop the same schedule, and find the races that real JVMs do have."),
    h("p.actions", {}, h("a.primary", { href: resume(course.find((lesson) => !isDone(lesson)) ?? course[0]) }, done ? "Go on" : "Begin"),
      h("span", { id: "score" }, `${done} of ${count(course.length, "lesson")} done`),
      Object.keys(progress.best).length > 0 && button("forget", "Forget my progress", "", forget)),
    h(".cards", {}, course.map(card)),
    h("h2.terms", {}, "What the picture shows"),
    h("dl", {}, Object.entries(terms).map(([term, meaning]) => [h("dt", {}, term), h("dd", {}, meaning)])),
    h("p.legend", {}, "Every step comes from the threadlife model checker. Memory is sequentially consistent.")));
}

class LessonPage {
  constructor(course, lesson, part, inSequel, moves) {
    Object.assign(this, { course, lesson, part, inSequel });
    this.game = new Game(inSequel ? part.sequel.board : part.board);
    const edges = readMoves(this.game, moves);
    this.game.load(edges, edges.length);
    this.top = h("header.top", {});
    this.brief = h("section.brief", {});
    const solution = new Graph(part.board).follow(part.solution);
    this.player = new Player(this.game, {
      where: inSequel ? { ...part.where, sequel: 1 } : part.where,
      changed: (own) => this.update(own),
      showMe: () => (inSequel ? this.retry(solution) : this.player.play(solution)),
    });
    show(this.top, h("main", {}, this.brief, this.player.element));
    this.player.update();
  }

  update(own) {
    const { course, lesson, part, game, inSequel } = this;
    if (own && game.won) progress.record(part, game.at);
    if (this.drawnWon === game.won && !game.won) return;
    this.drawnWon = game.won;
    fill(this.top, drawTop(course, lesson));
    this.brief.classList.toggle("won", game.won);
    this.brief.classList.toggle("sequel", inSequel);
    const parts = lesson.parts.map((p, i) =>
      h("a.pill", { href: linkTo(p.where), class: progress.won(p) && "done", "aria-current": p === part && "page" }, `Part ${i + 1}`));
    fill(this.brief,
      h(".story", {}, h("header", {}, h("h1", {}, lesson.title), parts.length > 1 && h("nav", { "aria-label": "Parts" }, parts)),
        h("p", { id: "story" }, prose(inSequel ? part.sequel.why : game.won ? part.explanation : part.intro))),
      h(".goal", {}, inSequel ? this.drawSequel() : game.won ? this.drawWin() : this.drawGoal()));
    if (own && game.won) this.brief.scrollIntoView({ block: "nearest" });
  }

  drawGoal() {
    const { goal, atStake, promise } = this.part;
    return [h("p", {}, h("strong", {}, "Goal "), prose(goal)), h("p.stake", {}, "At stake: ", code(atStake), ". ", promise)];
  }

  drawWin() {
    const { part, game } = this;
    const enterSequel = () => {
      history.pushState(null, "", linkTo({ ...part.where, sequel: 1 }));
      new LessonPage(this.course, this.lesson, part, true).retry(game.taken);
    };
    return [
      h("p", { id: "won", role: "status" }, h("strong", {}, "Goal met "), `in ${count(game.at, "step")}. `,
        game.at === part.solution.length ? "There is no shorter way." : `It can be done in ${part.solution.length}.`),
      h("p.actions", {}, part.sequel && button("sequel", `Try it on ${part.sequel.name}`, "T", enterSequel), this.drawNext()),
    ];
  }

  drawSequel() {
    const { name, board } = this.part.sequel;
    return [
      h("p", {}, h("strong", {}, `On ${name}, `), `none of the ${count(board.edges.length, "state")} meets the goal. Try any schedule you like.`),
      h("p.actions", {}, this.drawNext()),
    ];
  }

  drawNext() {
    const parts = this.course.flatMap((lesson) => lesson.parts);
    const next = parts[parts.indexOf(this.part) + 1];
    const label = !next ? "All lessons" : this.lesson.parts.includes(next) ? "Next part" : "Next lesson";
    return button("next", label, "N", () => (location.hash = next ? linkTo(next.where) : ""));
  }

  // retry plays on the sequel's board a schedule that won on the part's own.
  retry(turns) {
    const { edges, refused } = imitate(this.game, turns);
    this.player.play(edges, () => {
      if (refused) return [h("strong", {}, "Stopped. "), "The schedule wants ", code(refused.step), ", but ", this.player.excuse(refused.thread)];
      const calls = this.game.calls();
      const lastCalls = this.game.names.map((name, thread) => [name, calls.findLast((call) => call.thread === thread)]);
      return [h("strong", {}, "No harm done. "), "The same schedule runs to the end.",
        lastCalls.map(([name, call]) => call && [" ", code(`${name}: ${callText(call)}`), "."])];
    });
  }
}

loadData().then((course) => {
  for (const lesson of course) {
    lesson.parts.forEach((part, i) => Object.assign(part, { key: `${lesson.id}/${i + 1}`, where: { lesson: lesson.id, part: i + 1 } }));
  }
  progress.load();
  route((link) => {
    if (link.size === 0) return drawContents(course);
    const lesson = course.find(({ id }) => id === link.get("lesson"));
    if (!lesson) throw new BadLink("it names no lesson of this course");
    const part = pick(lesson.parts, link, "part");
    if (link.has("sequel") && !part.sequel) throw new BadLink("that part has no sequel");
    new LessonPage(course, lesson, part, link.has("sequel"), link.get("moves"));
  });
});
