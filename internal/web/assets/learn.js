// The course: its contents page, and a lesson's brief and result.

const resume = (lesson) => linkTo((lesson.parts.find((part) => !isWon(part)) ?? lesson.parts[0]).where);

function drawTop(course, current) {
  return [
    h("a.brand", { href: "#", title: "All lessons" }, "threadlife"),
    h("nav", { "aria-label": "Lessons" }, course.map((lesson, i) =>
      h("a.pill", { href: resume(lesson), class: isDone(lesson) && "done", title: lesson.title, "aria-current": lesson === current && "page" }, String(i + 1)))),
  ];
}

function drawContents(course) {
  const done = course.filter(isDone).length;
  const move = (from, to, focus) => () => {
    from.moveTo(to);
    drawContents(course);
    document.getElementById(focus).focus();
  };
  const card = (lesson, i) => h("a.card", { href: resume(lesson), class: isDone(lesson) && "done" },
    h("span.pill", { class: isDone(lesson) && "done" }, isDone(lesson) ? "✓" : String(i + 1)),
    h("h2", {}, lesson.title), h("p", {}, lesson.question),
    h("small", {}, `${lesson.parts.filter(isWon).length} of ${count(lesson.parts.length, "part")} won`));
  player?.stop();
  show(h("header.top", {}, drawTop(course)), h("main.contents", {},
    h("h1", {}, "Be the scheduler"),
    h("p.lead", {}, "Starting a Java thread takes the JVM more than a dozen steps, and another thread may run between any two. ",
      "You choose who moves. Break a sabotaged VM, watch the real one stop the same schedule, and find the races that real JVMs do have."),
    h("p.actions", {}, h("a.primary", { href: resume(course.find((lesson) => !isDone(lesson)) ?? course[0]) }, done ? "Go on" : "Begin"),
      h("span", { id: "score" }, `${done} of ${count(course.length, "lesson")} done`),
      progress.any && button("forget", "Forget my progress", "", move(progress, forgotten, "restore")),
      forgotten.any && button("restore", "Bring back what was forgotten", "", move(forgotten, progress, "forget"))),
    h(".cards", {}, course.map(card)),
    h("h2.terms", {}, "What the picture shows"),
    h("dl", {}, Object.entries(terms).map(([term, meaning]) => [h("dt", {}, term), h("dd", {}, meaning)])),
    h("p.legend", {}, "Every step comes from the threadlife model checker. Memory is sequentially consistent.")));
}

class LessonPage {
  // A link to a sequel may have the win that is tried there. If not, that is the win of Show me.
  constructor(course, lesson, part, link) {
    const inSequel = link.has("sequel");
    const own = new Graph(part.board);
    const solution = own.follow(part.solution);
    const tried = inSequel && link.has("win") ? readMoves(own, link.get("win")) : solution;
    if (own.toGo(tried.at(-1)?.to ?? 0) !== 0) throw new BadLink("the schedule that it tries again is no win");
    Object.assign(this, { course, lesson, part, inSequel });
    this.game = new Game(inSequel ? part.sequel.board : part.board);
    const retry = inSequel && new Retry(own, tried, this.game);
    const finale = () => drawRetryVerdict(retry, this.game);
    const edges = readMoves(this.game, link.get("moves"));
    const isRetry = retry && edges.length === retry.edges.length && beginsWith(edges, retry.edges);
    this.game.load(edges, readPosition(link, edges), isRetry && link.has("win") ? { finale } : undefined);
    this.showMe = () => (retry ? this.player.play(retry.edges, finale) : this.player.play(solution));
    this.top = h("header.top", {});
    this.brief = h("section.brief", {});
    this.player = new Player(this.game, {
      where: inSequel ? { ...part.where, sequel: 1, win: spellMoves(tried) } : part.where,
      changed: (own) => this.update(own),
      showMe: this.showMe,
    });
    show(this.top, h("main", {}, this.brief, this.player.element));
    this.player.update();
  }

  update(own) {
    const { course, lesson, part, game, inSequel } = this;
    if (own && game.won) progress.add({ [part.key]: game.at });
    if (this.drawnWon === game.won && !game.won) return;
    this.drawnWon = game.won;
    fill(this.top, drawTop(course, lesson));
    this.brief.classList.toggle("won", game.won);
    this.brief.classList.toggle("sequel", inSequel);
    const parts = lesson.parts.map((p, i) =>
      h("a.pill", { href: linkTo(p.where), class: isWon(p) && "done", "aria-current": p === part && "page" }, `Part ${i + 1}`));
    fill(this.brief,
      h(".story", {}, h("header", {}, h("h1", {}, lesson.title), parts.length > 1 && h("nav", { "aria-label": "Parts" }, parts)),
        h("p", { id: "story" }, prose(inSequel ? part.sequel.why : game.won ? this.story : part.intro))),
      h(".goal", {}, inSequel ? this.drawSequel() : game.won ? this.drawWin() : this.drawGoal()));
    if (own && game.won) this.brief.scrollIntoView({ block: "nearest" });
  }

  // win has the moves up to the goal. Only a link that was written by hand goes on after it.
  get win() {
    const { game } = this;
    return game.taken.slice(0, 1 + game.taken.findIndex((edge) => game.toGo(edge.to) === 0));
  }

  get story() {
    const { win, part: { plot } } = this;
    if (win.length < this.game.at) return `This run met the goal at step ${win.length}, and went on. Undo to that step to read what happened.`;
    return win.reduce((scene, edge) => plot[scene.next[edge.id]], plot[0]).text;
  }

  drawGoal() {
    const { goal, atStake, promise } = this.part;
    return [h("p", {}, h("strong", {}, "Goal "), prose(goal)), h("p.stake", {}, "At stake: ", code(atStake), ". ", promise)];
  }

  drawWin() {
    const { part, win } = this;
    const enterSequel = () => {
      address.keep();
      new LessonPage(this.course, this.lesson, part, new URLSearchParams({ sequel: 1, win: spellMoves(win) })).showMe();
    };
    return [
      h("p", { id: "won", role: "status" }, h("strong", {}, "Goal met "), `in ${count(win.length, "step")}. `,
        win.length === part.solution.length ? "There is no shorter way." : `It can be done in ${part.solution.length}.`),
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
}

loadData().then((course) => {
  for (const lesson of course) {
    lesson.parts.forEach((part, i) => Object.assign(part, { key: `${lesson.id}/${i + 1}`, where: { lesson: lesson.id, part: i + 1 } }));
  }
  route((link) => {
    if (link.size === 0) return drawContents(course);
    const lesson = course.find(({ id }) => id === link.get("lesson"));
    if (!lesson) throw new BadLink("it names no lesson of this course");
    const part = pick(lesson.parts, link, "part");
    if (link.has("sequel") && !part.sequel) throw new BadLink("that part has no sequel");
    new LessonPage(course, lesson, part, link);
  });
});
