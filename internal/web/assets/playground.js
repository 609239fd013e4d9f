// The playground: an editor with its settings, and under them the verdict and the stage.

class Playground {
  // place has the work, the key of its draft once it has one, and the title of an example.
  constructor(data, checker, place) {
    Object.assign(this, { data, checker, ...place });
    this.exercise = data.exercises.find(({ id }) => id === this.work.exercise);
    this.editors = {
      program: new Editor("program", "The program", (program) => this.change({ program })),
      protocol: new Editor("protocol", "The protocol", (protocol) => this.change({ protocol })),
    };
    this.editors.protocol.input.placeholder = "A protocol of your own is optional. Two of the examples have one to start from.";
    this.tabs = h(".tabs", {});
    this.settings = h(".settings", {});
    this.notice = h("div", { id: "notice" });
    this.outcome = h(".outcome", { id: "outcome", role: "status" });
    this.results = h("section.results", { id: "results" });
    this.stopButton = h("button", { id: "stop", hidden: "hidden", onclick: () => checker.stop() }, "Stop");
    player?.stop();
    show(h("header.top", {}, h("span.brand", {}, "threadlife playground"), drawMenus(data, (file) => this.openFile(file))),
      h("main", {}, this.notice,
        h(".bench", {}, this.drawBrief(),
          h(".desk", {}, this.tabs, Object.values(this.editors).map((editor) => editor.element)),
          h(".side", {},
            h("p.actions", {}, h("button", { id: "check", title: "Ctrl+Enter", onclick: () => this.run(true) }, "Check"), this.stopButton,
              h("button", { id: "schedule", title: "Choose who moves, with no search", onclick: () => this.run(false) }, "Be the scheduler")),
            this.outcome, this.settings)),
        this.results));
    this.draw();
    this.warnOfLoss();
  }

  draw(pane = "program") {
    const { work, editors } = this;
    editors.program.set(work.program, languageOf(work), this.exercise?.test);
    editors.protocol.set(work.protocol, "protocol");
    fill(this.settings, drawSettings(this.data.vms, work, (fields) => this.change(fields)));
    this.showPane(pane);
  }

  showPane(pane) {
    const { work, exercise } = this;
    const tab = (name, label) => h("button.pill", { id: `${name}-tab`, "aria-current": name === pane && "page", onclick: () => this.showPane(name) }, label);
    this.pane = pane;
    for (const [name, editor] of Object.entries(this.editors)) editor.element.hidden = name !== pane;
    fill(this.tabs, tab("program", work.file), !exercise && tab("protocol", work.protocol.trim() ? "Protocol" : "Add a protocol"),
      h("span.files", {},
        button("share", "Link", "", () => this.share()), button("save", "Save", "", () => this.download()),
        !exercise && button("rename", "Rename", "", () => this.rename()),
        button("discard", this.key?.startsWith("exercise/") ? "Start again" : "Delete", "", () => this.discard())));
    this.tabs.querySelector("#discard").hidden = !this.key;
  }

  drawBrief() {
    const { exercise, title } = this;
    if (!exercise) {
      return h("section.about", {}, h("h1", {}, title ?? "Your program"),
        h("p.legend", {}, "Check tries every interleaving of its threads, here in your browser. What you change is kept under My programs."));
    }
    return h("section.about", {}, h("h1", {}, exercise.title), h("p", {}, prose(exercise.brief)),
      h("p", {}, h("strong", {}, "Goal "), prose(exercise.goal)),
      h("p.legend", {}, "First break it: be the scheduler, or let Check find a run that fails. Then fix it, until Check finds none."),
      h("details", { id: "clue" }, h("summary", {}, "Hint"), prose(exercise.hint)));
  }

  tell(...words) {
    fill(this.notice, h("p.notice", { role: "alert" }, words));
  }

  warnOfLoss() {
    if (drafts.isAtRisk()) this.tell("This browser has refused to keep some of your work. Use Save or Link on it before you leave the page.");
    else fill(this.notice);
  }

  // change saves at once. The first change to an example or to a link's program makes a new draft.
  change(fields) {
    this.work = { ...this.work, ...fields };
    if (!this.key) {
      this.key = drafts.newKey();
      history.replaceState(null, "", linkToDraft(this.key));
      this.tabs.querySelector("#discard").hidden = false;
    }
    drafts.save(this.key, this.work);
    store.set("last", linkToDraft(this.key));
    this.warnOfLoss();
    for (const editor of Object.values(this.editors)) editor.mark([]);
    this.markStale();
  }

  // markStale keeps a verdict from being taken for one on the text as it is now.
  markStale() {
    const stale = Boolean(this.checked) && JSON.stringify(this.checked) !== JSON.stringify(this.work);
    for (const part of [this.outcome, this.results]) part.classList.toggle("stale", stale);
    this.outcome.querySelector("#stale")?.remove();
    if (stale) this.outcome.prepend(h("p", { id: "stale" }, "You have changed it since. Check it again."));
  }

  // follow takes over what another tab has saved under the same key, so that neither writes over the other.
  follow(key) {
    if (key !== store.prefix + this.key) return;
    if (!drafts.load(this.key)) return this.tell("This was deleted in another tab. If you change it here, it is kept again.");
    this.work = drafts.load(this.key);
    this.draw(this.pane);
    this.markStale();
  }

  async run(search) {
    const job = { work: this.work, search, memory: memoryBudget() * 2 ** 20 };
    const progress = (figures) => this.job === job && fill(this.outcome, drawProgress(figures, job.memory));
    Object.assign(this, { job, checked: undefined });
    player?.stop();
    fill(this.results);
    fill(this.outcome, h("p", { id: "progress" }, "Compiling…"));
    this.markStale();
    this.stopButton.hidden = false;
    const answer = await this.checker.run(job, progress).catch((error) => ({ failure: error.message }));
    if (this.job !== job || !this.outcome.isConnected) return;
    Object.assign(this, { job: undefined, checked: job.work });
    this.stopButton.hidden = true;
    for (const editor of Object.values(this.editors)) editor.mark([]);
    if (answer.failure) fill(this.outcome, verdictLine(h("strong.incomplete", {}, "INCOMPLETE"), " ", answer.failure));
    else if (answer.problems) this.showProblems(answer.problems);
    else this.showReport(answer, search);
    this.markStale();
  }

  showProblems(problems) {
    const go = (problem) => {
      this.showPane(problem.pane);
      this.editors[problem.pane].goTo(problem);
    };
    this.showPane(problems.find((problem) => problem.pane)?.pane ?? this.pane);
    for (const [pane, editor] of Object.entries(this.editors)) editor.mark(problems.filter((problem) => problem.pane === pane));
    fill(this.outcome, drawProblems(problems, go));
  }

  showReport({ report, solved, unmet }, searched) {
    const { searches } = report;
    const stage = new Stage(report, { byLine: true, grow: (search, state) => this.checker.open(search, state) });
    const watch = () => stage.element.scrollIntoView();
    const open = (search, text) => {
      stage.open(search, text);
      watch();
    };
    const table = searched && [drawWarnings(searches), drawResults(searches, open), drawScope(report)];
    fill(this.results, h(".summary", {}, table), stage.element);
    stage.openFirst();
    if (!searched) {
      fill(this.outcome, verdictLine("You are the scheduler, below. Nothing has been checked."));
      return watch();
    }
    if (solved) store.set(`solved/${this.exercise.id}`, true);
    const next = this.data.exercises[this.data.exercises.indexOf(this.exercise) + 1];
    fill(this.outcome, solved ? drawSolved(this.exercise, next) : drawOutcome(searches, unmet, watch));
  }

  async share() {
    const field = linkField(linkTo({ program: await packWork(this.work) }));
    this.tell("This link carries the program and its settings. What follows its # works on any copy of this page. ", field);
    field.select();
  }

  download() {
    const { file, program, protocol } = this.work;
    const [name, text] = this.pane === "protocol" ? [`${/^protocol\s+([\w-]+)/m.exec(protocol)?.[1] ?? "mine"}.protocol`, protocol]
      : this.exercise ? [exerciseFile, `${program.replace(/\n$/, "")}\n\n${this.exercise.test}`] : [file, program];
    h("a", { href: URL.createObjectURL(new Blob([text])), download: name }).click();
  }

  rename() {
    const file = prompt("A name that ends in .java is Java, and one that ends in .threads is a scenario.", this.work.file)?.trim();
    if (!file) return;
    if (!isProgramFile(file)) return this.tell(`${file} ends in neither .java nor .threads.`);
    this.change({ file });
    this.draw();
  }

  discard() {
    const isExercise = this.key.startsWith("exercise/");
    if (!confirm(isExercise ? "Throw away your changes to this exercise?" : `Delete ${this.work.file} from this browser?`)) return;
    store.remove(this.key);
    store.remove("last");
    history.replaceState(null, "", isExercise ? linkToDraft(this.key) : "#");
    dispatchEvent(new Event("hashchange"));
  }

  // openFile makes a new draft. A protocol is put beside a copy of the program that is open, unless that is an exercise.
  openFile(file) {
    const isProtocol = /\.protocol$/i.test(file.name);
    if (!isProtocol && !isProgramFile(file.name)) return this.tell(`${file.name} is not a .java, .threads or .protocol file.`);
    if (file.size > maxWorkBytes / 2) return this.tell(`${file.name} is too large to check.`);
    const reader = new FileReader();
    reader.onerror = () => this.tell(`${file.name} cannot be read: ${reader.error.message}`);
    reader.onload = () => {
      const [key, text] = [drafts.newKey(), reader.result];
      drafts.save(key, isProtocol ? { ...(this.exercise ? asWork(starters.scenario) : this.work), protocol: text } : asWork({ file: file.name, program: text }));
      location.hash = linkToDraft(key);
    };
    reader.readAsText(file);
  }
}

const isProgramFile = (name) => /.\.(java|threads)$/i.test(name);

loadData().then((data) => {
  const checker = new Checker(data.worker);
  let page;
  const open = (place) => {
    if (page?.job) checker.end("Another program was opened.");
    if (place.work.exercise && !data.exercises.some(({ id }) => id === place.work.exercise)) place.work.exercise = "";
    page = new Playground(data, checker, place);
  };
  // With no link, the page opens where the user last worked.
  const lastPlace = () => {
    try {
      return findPlace(data, new URLSearchParams(store.get("last").slice(1)));
    } catch {
      return findPlace(data, new URLSearchParams({ example: exampleID(data.examples[0]) }));
    }
  };
  route((link) => {
    if (link.has("program")) return unpackWork(link.get("program")).then((work) => open({ work, title: "A program from a link" }));
    open(link.size === 0 ? lastPlace() : findPlace(data, link));
  });
  addEventListener("storage", (event) => page?.follow(event.key));
  addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && page?.run(true));
});
