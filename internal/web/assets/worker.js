
// The playground's worker, which follows Go's own script. Its first message is the checker, and the others are requests.
let started;

function fail(error) {
  postMessage(JSON.stringify({ failure: String(error) }));
}

async function start(bytes) {
  const go = new Go();
  const { instance } = await WebAssembly.instantiate(bytes, go.importObject);
  go.run(instance).then(() => fail("it has exited"), fail);
}

onmessage = ({ data }) => {
  started = (started ? started.then(() => serve(data)) : start(data)).catch(fail);
};
