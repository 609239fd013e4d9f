// Making elements. Strings only ever become text nodes and attribute values, never markup.

// h("p.note", {title: "..."}, children...) makes an element. Falsy attributes and children are left out.
function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (!value) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") element.classList.add(value);
    else element.setAttribute(name, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

const code = (text) => h("code", {}, text);

const button = (id, label, key, onclick) =>
  h("button", { id, onclick, "aria-keyshortcuts": key }, label, key && h("kbd", { "aria-hidden": "true" }, key));

// prose turns [brackets] into code.
const prose = (text) => text.split(/[[\]]/).map((piece, i) => (i % 2 ? code(piece) : piece));

const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

// hue is the class that gives a thread its colour.
const hue = (thread) => `hue${thread % 6}`;

// gunzip streams the bytes of a gzipped text in base64.
function gunzip(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  return new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
}

// embedded reads what Go has packed into the element with some id.
const embedded = (id) => new Response(gunzip(JSON.parse(document.getElementById(id).textContent)));

const loadData = () => embedded("data").json();

function show(...children) {
  fill(document.getElementById("page"), children);
}
