// The page's side of the worker in which the checker runs. Package playground/wasm defines the messages.

// A search notices a request to stop at once. Compiling does not, so after this long the worker is ended.
const stopPatienceMs = 2500;
// A worker never gives memory back, so one that has used this much is replaced before the next job.
const reusedBytes = 96 << 20;

class Checker {
  // waiting has the requests that have no reply yet, oldest first.
  waiting = [];

  constructor(script) {
    this.url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    this.bytes = embedded("checker").arrayBuffer();
    this.start();
  }

  start() {
    const worker = new Worker(this.url);
    worker.onmessage = ({ data }) => worker === this.worker && this.receive(JSON.parse(data));
    worker.onerror = (event) => worker === this.worker && this.receive({ failure: event.message });
    Object.assign(this, { worker, used: 0, ready: this.bytes.then((bytes) => worker.postMessage(bytes)) });
  }

  receive({ progress, failure, answer, board }) {
    if (progress) {
      this.used = Math.max(this.used, progress.memory);
      this.waiting[0].onProgress(progress);
    } else if (answer || board) {
      clearTimeout(this.stopping);
      this.waiting.shift().resolve(answer ?? board);
    } else {
      this.end(`The checker has failed (${failure}). The browser may have less memory than the budget allows.`);
    }
  }

  end(reason) {
    clearTimeout(this.stopping);
    this.worker?.terminate();
    this.worker = undefined;
    for (const { reject } of this.waiting.splice(0)) reject(new Error(reason));
  }

  send(request) {
    const { worker } = this;
    this.ready.then(() => worker.postMessage(JSON.stringify(request)));
  }

  ask(request, onProgress) {
    return new Promise((resolve, reject) => {
      if (!this.worker) throw new Error("The checker has ended.");
      this.waiting.push({ resolve, reject, onProgress });
      this.send(request);
    });
  }

  // run ends any job that is under way.
  run(job, onProgress) {
    if (this.waiting.length > 0 || this.used > reusedBytes) this.end("Another check has begun.");
    if (!this.worker) this.start();
    return this.ask({ job }, onProgress);
  }

  open(search, state) {
    return this.ask({ open: { search, state } });
  }

  stop() {
    if (this.waiting.length === 0) return;
    this.send({ stop: true });
    clearTimeout(this.stopping);
    this.stopping = setTimeout(() => this.end("It was stopped before it had a verdict."), stopPatienceMs);
  }
}
