// What the browser keeps of the course.

const progressKey = "threadlife.progress";

// Scores holds the fewest steps in which each part was won. A browser may refuse to store them,
// and then they last as long as the page.
class Scores {
  best = {};

  constructor(key) {
    this.key = key;
    this.add({});
  }

  get any() {
    return Object.keys(this.best).length > 0;
  }

  // add keeps the better of two scores for a part. It reads first, as another tab may have won something.
  add(scores) {
    for (const [part, steps] of [this.stored(), scores].flatMap(Object.entries)) {
      if (steps > 0 && !(this.best[part] <= steps)) this.best[part] = steps;
    }
    if (Object.keys(scores).length > 0) this.save();
  }

  moveTo(other) {
    this.add({});
    other.add(this.best);
    this.best = {};
    this.save();
  }

  stored() {
    try {
      return JSON.parse(localStorage.getItem(this.key)) ?? {};
    } catch {
      return {};
    }
  }

  save() {
    try {
      localStorage.setItem(this.key, JSON.stringify(this.best));
    } catch {}
  }
}

// To forget only sets the scores aside, so that they can be brought back on any later visit.
const progress = new Scores(progressKey);
const forgotten = new Scores(`${progressKey}.forgotten`);

const isWon = (part) => part.key in progress.best;
const isDone = (lesson) => lesson.parts.every(isWon);
