// The playground's menus, and the places that they lead to. To open a place never changes what is stored.

const starters = {
  java: {
    file: "Main.java",
    program: `public class Main {
    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(() -> System.out.println("working"));
        worker.start();
        worker.join();
        assert !worker.isAlive();
    }
}
`,
  },
  scenario: {
    file: "mine.threads",
    program: `// Once join() has returned, the thread is not alive.
thread worker { }

actor main {
    worker.start()
    worker.join()
    alive = worker.isAlive()
}

always alive == false
`,
  },
};

// This is the name under which package exercises checks a solution.
const exerciseFile = "Test.java";

const isSolved = (id) => store.get(`solved/${id}`) === true;
const linkToDraft = (key) => linkTo([key.split("/")]);

// findPlace returns the work that a link names, with the key of its draft if it has one. A program in the link is not its business.
function findPlace({ examples, exercises }, link) {
  const fresh = (found, title) => ({ title, work: asWork({ vms: ["hotspot25"], ...found }) });
  if (link.has("draft")) {
    const key = `draft/${link.get("draft")}`;
    if (!drafts.load(key)) throw new BadLink("it names a program that this browser does not keep. To hand one on, use the button Link");
    return { key, work: drafts.load(key) };
  }
  if (link.has("exercise")) {
    const exercise = exercises.find(({ id }) => id === link.get("exercise"));
    if (!exercise) throw new BadLink("it names no exercise of this page");
    const key = `exercise/${exercise.id}`;
    return { key, work: drafts.load(key) ?? fresh({ file: exerciseFile, program: exercise.faulty, exercise: exercise.id }).work };
  }
  if (link.has("new") && Object.hasOwn(starters, link.get("new"))) return fresh(starters[link.get("new")]);
  const example = examples.find((each) => exampleID(each) === link.get("example"));
  if (!example) throw new BadLink("it names no example, exercise or program");
  return fresh(example, example.title);
}

const exampleID = ({ title }) => title.toLowerCase().match(/[a-z\d]+/g).join("-");

// drawMenus calls onFile with a file that the user has picked.
function drawMenus({ examples, exercises }, onFile) {
  const item = (href, title, detail, done) =>
    h("a.item", { href, class: done && "done" }, h("span", {}, title), h("small", {}, detail));
  const menu = (id, label, items) => {
    const list = h(".menu", { id: `${id}-menu`, popover: "auto", onclick: (event) => event.target.closest("a") && list.hidePopover() });
    list.addEventListener("beforetoggle", (event) => event.newState === "open" && fill(list, h("h2", {}, label), items()));
    return [h("button", { id, popovertarget: list.id }, label), list];
  };
  const picker = h("input", {
    id: "picker", type: "file", accept: ".java,.threads,.protocol", hidden: "hidden",
    onchange: () => {
      if (picker.files[0]) onFile(picker.files[0]);
      picker.value = "";
    },
  });
  const kindOf = ({ file, protocol }) => (languageOf({ file }) === "java" ? "Java" : "scenario") + (protocol.trim() ? " and protocol" : "");
  return h("nav", { "aria-label": "Programs" },
    menu("examples", "Examples", () => examples.map((each) => item(linkTo({ example: exampleID(each) }), each.title, kindOf(each)))),
    menu("exercises", "Exercises", () => exercises.map(({ id, title }, i) =>
      item(linkTo({ exercise: id }), `${i + 1}. ${title}`, isSolved(id) ? "✓ solved" : drafts.load(`exercise/${id}`) && "begun", isSolved(id)))),
    menu("mine", "My programs", () => [
      item("#new=java", "A new Java program"), item("#new=scenario", "A new scenario"),
      drafts.own().map(({ key, file, saved }) => item(linkToDraft(key), file, new Date(saved).toLocaleString())),
    ]),
    button("open", "Open a file", "", () => picker.click()), picker);
}
