// A user's work: how the browser keeps it, and how a link carries it. Work in package playground says what the fields mean.

const blankWork = {
  version: 1, file: "Main.java", program: "", protocol: "", vms: [], mutate: "",
  timeouts: "any", noSpurious: false, allowRaces: false, outputs: false, exercise: "",
};

// This is more than the checker takes of a program and a protocol together.
const maxWorkBytes = 2 << 20;

// asWork fills in what some work leaves out. It returns nothing for what is not work, or is from a later release.
function asWork(found) {
  const work = Object.fromEntries(Object.entries(blankWork).map(([name, blank]) => [name, found?.[name] ?? blank]));
  const isSound = Object.keys(work).every((name) => typeof work[name] === typeof blankWork[name]) &&
    Array.isArray(work.vms) && work.vms.every((vm) => typeof vm === "string");
  return isSound && work.version === blankWork.version && typeof found?.program === "string" ? work : undefined;
}

const languageOf = (work) => (/\.java$/i.test(work.file) ? "java" : "threads");

// store has a key for each thing that it keeps, so that two tabs do not undo each other's work.
// What the browser refuses to store lasts as long as the page.
const store = {
  prefix: "threadlife.playground/",
  unsaved: new Map(),
  get(key) {
    try {
      return this.unsaved.get(key) ?? JSON.parse(localStorage.getItem(this.prefix + key)) ?? undefined;
    } catch {
      return undefined;
    }
  },
  set(key, value) {
    try {
      localStorage.setItem(this.prefix + key, JSON.stringify(value));
      this.unsaved.delete(key);
    } catch {
      this.unsaved.set(key, value);
    }
  },
  remove(key) {
    this.unsaved.delete(key);
    try {
      localStorage.removeItem(this.prefix + key);
    } catch {}
  },
  keys() {
    let kept = [];
    try {
      kept = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix)).map((key) => key.slice(this.prefix.length));
    } catch {}
    return [...new Set([...kept, ...this.unsaved.keys()])];
  },
};

// A draft is work that the user has changed. Its key is "draft/" and an ID, or "exercise/" and that of the exercise.
const drafts = {
  newKey: () => `draft/${Date.now().toString(36)}${Math.random().toString(36).slice(2, 6)}`,
  load: (key) => asWork(store.get(key)),
  save: (key, work) => store.set(key, { ...work, saved: Date.now() }),
  // own lists all but those of the exercises, the newest first.
  own: () => store.keys().filter((key) => key.startsWith("draft/") && drafts.load(key))
    .map((key) => ({ key, ...store.get(key) })).sort((a, b) => b.saved - a.saved),
  isAtRisk: () => [...store.unsaved.keys()].some((key) => /^(draft|exercise)\//.test(key)),
};

addEventListener("beforeunload", (event) => drafts.isAtRisk() && event.preventDefault());

// packWork spells work as gzipped JSON in the base64 of URLs.
async function packWork(work) {
  const packed = new Blob([JSON.stringify(work)]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpackWork(text) {
  let size = 0;
  const limit = new TransformStream({
    transform: (chunk, next) => ((size += chunk.length) > maxWorkBytes ? next.error() : next.enqueue(chunk)),
  });
  let found;
  try {
    found = await new Response(gunzip(text.replaceAll("-", "+").replaceAll("_", "/")).pipeThrough(limit)).json();
  } catch {
    throw new BadLink(size > maxWorkBytes ? "its program is too large" : "its program is damaged, or has been cut short");
  }
  const work = asWork(found);
  if (!work) throw new BadLink("it has no program that this release can read");
  return work;
}
