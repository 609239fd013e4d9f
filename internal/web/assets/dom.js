// Making elements. Strings only ever become text nodes and attribute values, never markup.

// h("p.note", {title: "..."}, children...) makes an element. Falsy attributes and children are left out.
function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (!value) continue;
    if (name === "onclick") element.addEventListener("click", value);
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

// prose turns a lesson's [brackets] into code.
const prose = (text) => text.split(/[[\]]/).map((piece, i) => (i % 2 ? code(piece) : piece));

const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

// hue is the class that gives a thread its colour.
const hue = (thread) => `hue${thread % 6}`;

async function loadData() {
  const bytes = Uint8Array.from(atob(JSON.parse(document.getElementById("data").textContent)), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function show(...children) {
  fill(document.getElementById("page"), children);
}
