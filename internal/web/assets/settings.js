// The playground's settings: the VMs, and what explore takes as flags.

const memoryChoices = [64, 256, 512, 1024, 2048];

// memoryBudget is in MiB. It belongs to the computer and not to the work, so no link carries it.
const memoryBudget = () => (memoryChoices.includes(store.get("memory")) ? store.get("memory") : 512);

function drawSelect(id, choices, chosen, onChoice) {
  return h("select", { id, onchange: (event) => onChoice(choices[event.target.selectedIndex][0]) },
    choices.map(([value, label]) => h("option", { value, selected: value === chosen && "selected" }, label)));
}

// drawSettings calls change with the fields of the work that the user has set.
function drawSettings(allVMs, work, change) {
  const isJava = languageOf(work) === "java";
  const checkbox = (id, checked, onChange, ...label) =>
    h("label", {}, h("input", { id, type: "checkbox", checked: checked && "checked", onchange: (event) => onChange(event.target.checked) }), label);
  const flag = (field, name, label) => checkbox(name, work[field], (on) => change({ [field]: on }), label, " ", code(`--${name}`));
  const vms = [...new Set([...allVMs, ...work.vms])];
  const pickVMs = () => change({ vms: vms.filter((vm) => document.getElementById(`vm-${vm}`).checked) });
  const hasFlags = !work.exercise && (work.mutate || (isJava && (work.noSpurious || work.allowRaces || work.outputs || work.timeouts !== "any")));
  return [
    h("fieldset.vms", {}, h("legend", {}, "Check it on"), vms.map((vm) => checkbox(`vm-${vm}`, work.vms.includes(vm), pickVMs, vm)),
      !work.exercise && h("p.legend", {}, "Your protocol, if you write one, is checked too. With neither, ",
        isJava ? "the newest HotSpot is." : "the VMs that the scenario names are.")),
    h("details.options", { open: hasFlags && "open" }, h("summary", {}, "More settings"),
      isJava && !work.exercise && [
        flag("allowRaces", "allow-races", "Go on past data races"),
        flag("noSpurious", "no-spurious", "No spurious wake-ups"),
        flag("outputs", "outputs", "List all that it can print"),
        h("label", {}, "A timed wait expires ", drawSelect("timeouts", [["any", "at any time"], ["idle", "when idle"], ["never", "never"]],
          work.timeouts, (timeouts) => change({ timeouts })), " ", code("--timeouts")),
      ],
      !work.exercise && h("label", {}, "Mutations ", h("input", {
        id: "mutate", type: "text", value: work.mutate, placeholder: "drop:start.eetop-guard", oninput: (event) => change({ mutate: event.target.value }),
      }), " ", code("--mutate")),
      h("label", {}, "Memory budget ", drawSelect("memory", memoryChoices.map((n) => [n, `${n} MiB`]), memoryBudget(), (n) => store.set("memory", n)),
        " ", code("--max-memory"))),
  ];
}
